// Opens NVIDIA's libraries at run time, so that this one loads where they are absent.
#pragma once

#include "core/error.h"

typedef struct {
  const char *name;
  void *pointer;  // to the function pointer that gets its address
} LibraryFunction;

// `functions` ends with a NULL name.
bool library_load(const char *title, const char *file, const LibraryFunction *functions,
                  Error *error);
