// Paths. They are in the system's own encoding, or in UTF-8 on Windows.
#pragma once

#include <stdio.h>

#include "base/error.h"
#include "os/names.h"

#define MAX_PATH_BYTES 4096

bool file_exists(const char *path);
FILE *file_open_to_read(const char *path);
void file_remove(const char *path);
// Visits the folders that match a pattern with a * in its last part.
void for_each_folder(const char *pattern, void (*visit)(void *context, const char *folder),
                     void *context);

// Gives "" if the variable is not set, or does not fit.
const char *environment_value(const char *name, char value[MAX_PATH_BYTES]);
