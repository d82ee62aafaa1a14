#include "os/files.h"

#include <string.h>

#include "os/windows/wide.h"

bool file_exists(const char *path) {
  return GetFileAttributesW(wide(path).chars) != INVALID_FILE_ATTRIBUTES;
}

FILE *file_open_to_read(const char *path) {
  return _wfopen(wide(path).chars, L"rbN");
}

void file_remove(const char *path) {
  DeleteFileW(wide(path).chars);
}

typedef struct {
  const char *pattern;
  void (*visit)(void *context, const char *folder);
  void *context;
} FolderSearch;

static bool visit_folder(void *context, const char *name, const WIN32_FIND_DATAW *entry) {
  const FolderSearch *search = context;
  int parent = (int)(strrchr(search->pattern, '\\') + 1 - search->pattern);
  char path[MAX_PATH_BYTES];
  if (entry->dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY &&
      snprintf(path, sizeof path, "%.*s%s", parent, search->pattern, name) < MAX_PATH_BYTES)
    search->visit(search->context, path);
  return true;
}

void for_each_folder(const char *pattern, void (*visit)(void *context, const char *folder),
                     void *context) {
  for_each_match(pattern, visit_folder, &(FolderSearch){pattern, visit, context});
}

const char *environment_value(const char *name, char value[MAX_PATH_BYTES]) {
  Wide found;
  DWORD length = GetEnvironmentVariableW(wide(name).chars, found.chars, MAX_WIDE_CHARS);
  return length > 0 && length < MAX_WIDE_CHARS ? narrow(found.chars, value) : "";
}
