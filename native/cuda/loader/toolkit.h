// Finds the CUDA Toolkit's libraries, taking the newest that the driver supports.
#pragma once

#include "base/digest.h"
#include "os/library.h"

enum { OLDEST_CUDA = 12, NEWEST_CUDA = 13 };

typedef struct {
  const char *title;
  const char *files[NEWEST_CUDA - OLDEST_CUDA + 1];  // oldest first
  const char *conda_package;
  const LibraryFunction *functions;
  // Of the file in which the functions were last found.
  int (*version)(void);
  // Optional: runs once `path` is set.
  void (*load_companions)(const char *path);
  const char *path;  // once loaded
} ToolkitLibrary;

// Folders to search in place of the usual ones, listed as in PATH; "" for the usual ones.
bool toolkit_set_folders(const char *folders, Error *error);

// One that comes before the usual ones.
void toolkit_set_unpacked_folder(const char *folder);

// That of the file which a search would take, or 0. It binds no later search.
int toolkit_newest_version(ToolkitLibrary *library);

// Only a success is remembered, so that a search can be repeated with other folders.
bool toolkit_load(ToolkitLibrary *library, Error *error);

// Stands for the settings that steer a search.
Digest toolkit_search_key(void);
