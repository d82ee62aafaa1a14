// A folder of the user's own, which other processes may be changing too.
#pragma once

#include <stdint.h>

#include "os/files.h"

typedef struct {
  int64_t bytes;
  int64_t changed;  // in nanoseconds
} FileFacts;

// False unless it is a plain file.
bool file_facts(const char *path, FileFacts *facts);
void file_touch(const char *path);

// With the folders on the way, for the user alone.
void folder_make(const char *path);
// False if another user owns it or may write to it.
bool folder_is_private(const char *path);
// Visits the plain files. It stops once `visit` gives false.
void folder_list(const char *path, bool (*visit)(void *context, const char *name, FileFacts facts),
                 void *context);

// Readers meet the old file or the whole new one. A crash may leave one whose name goes on.
bool file_replace(const char *path, const void *head, size_t head_bytes, const void *body,
                  size_t body_bytes);
