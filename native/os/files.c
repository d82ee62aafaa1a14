#include "os/files.h"

#include <glob.h>
#include <stdlib.h>
#include <unistd.h>

bool file_exists(const char *path) {
  return access(path, F_OK) == 0;
}

void for_each_folder(const char *pattern, void (*visit)(void *context, const char *folder),
                     void *context) {
  glob_t found = {0};
  size_t count = glob(pattern, GLOB_ONLYDIR, NULL, &found) == 0 ? found.gl_pathc : 0;
  for (size_t i = 0; i < count; i++) visit(context, found.gl_pathv[i]);
  globfree(&found);
}

static bool no_room_for_text(Error *error) {
  return FAIL(error, STATUS_OUT_OF_MEMORY, "out of host memory while writing text");
}

bool text_open(TextWriter *writer, Error *error) {
  writer->text = NULL;
  writer->stream = open_memstream(&writer->text, &writer->length);
  return writer->stream || no_room_for_text(error);
}

char *text_close(TextWriter *writer, Error *error) {
  bool complete = !ferror(writer->stream);
  if (fclose(writer->stream) == 0 && complete) return writer->text;
  free(writer->text);
  no_room_for_text(error);
  return NULL;
}
