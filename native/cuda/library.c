#include "cuda/library.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *open_library(const char *title, const char *file, Error *error) {
  void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
  if (library) return library;
  char first_failure[400];
  (void)snprintf(first_failure, sizeof first_failure, "%s", dlerror());
  const char *roots[] = {getenv("CUDA_HOME"), getenv("CONDA_PREFIX"), "/usr/local/cuda"};
  const char *folders[] = {"lib64", "lib"};
  for (size_t i = 0; i < sizeof roots / sizeof *roots; i++) {
    for (size_t j = 0; roots[i] && roots[i][0] && j < sizeof folders / sizeof *folders; j++) {
      char path[4096];
      (void)snprintf(path, sizeof path, "%s/%s/%s", roots[i], folders[j], file);
      library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
      if (library) return library;
    }
  }
  error_set(error, STATUS_DEVICE_FAILED,
            "%s is not on the loader's path, nor under CUDA_HOME, CONDA_PREFIX or /usr/local/cuda "
            "(%s); install it or set CUDA_HOME",
            title, first_failure);
  return NULL;
}

bool library_load(const char *title, const char *file, const LibraryFunction *functions,
                  Error *error) {
  void *library = open_library(title, file, error);
  if (!library) return false;
  for (; functions->name; functions++) {
    void *address = dlsym(library, functions->name);
    if (!address) return FAIL(error, STATUS_DEVICE_FAILED, "%s has no %s", file, functions->name);
    memcpy(functions->pointer, &address, sizeof address);
  }
  return true;
}
