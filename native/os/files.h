// Paths, and streams that write to memory.
#pragma once

#include <stdio.h>

#include "base/error.h"

#define MAX_PATH_BYTES 4096
#define PATH_LIST_SEPARATOR ":"

bool file_exists(const char *path);
// Visits the folders that match a pattern with a *, in order of name.
void for_each_folder(const char *pattern, void (*visit)(void *context, const char *folder),
                     void *context);

typedef struct {
  FILE *stream;
  char *text;
  size_t length;
} TextWriter;

bool text_open(TextWriter *writer, Error *error);
// Gives what was written, for free(). A write that failed shows here.
char *text_close(TextWriter *writer, Error *error);
