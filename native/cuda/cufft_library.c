#include "cuda/cufft_library.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if CUDART_VERSION >= 13000
#define CUFFT_FILE "libcufft.so.12"
#else
#define CUFFT_FILE "libcufft.so.11"
#endif

Cufft cufft;
static Error load_error;

static void *open_library(void) {
  void *library = dlopen(CUFFT_FILE, RTLD_NOW | RTLD_LOCAL);
  if (library) return library;
  char first_failure[400];
  (void)snprintf(first_failure, sizeof first_failure, "%s", dlerror());
  const char *roots[] = {getenv("CUDA_HOME"), getenv("CONDA_PREFIX"), "/usr/local/cuda"};
  const char *folders[] = {"lib64", "lib"};
  for (size_t i = 0; i < sizeof roots / sizeof *roots; i++) {
    for (size_t j = 0; roots[i] && roots[i][0] && j < sizeof folders / sizeof *folders; j++) {
      char path[4096];
      (void)snprintf(path, sizeof path, "%s/%s/%s", roots[i], folders[j], CUFFT_FILE);
      library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
      if (library) return library;
    }
  }
  error_set(&load_error, STATUS_DEVICE_FAILED,
            "cuFFT is not on the loader's path, nor under CUDA_HOME, CONDA_PREFIX or "
            "/usr/local/cuda (%s); install it or set CUDA_HOME",
            first_failure);
  return NULL;
}

static void bind_function(void *library, const char *name, void *function) {
  void *address = dlsym(library, name);
  if (!address) error_set(&load_error, STATUS_DEVICE_FAILED, CUFFT_FILE " has no %s", name);
  memcpy(function, &address, sizeof address);
}

static void load_once(void) {
  void *library = open_library();
  if (!library) return;
  bind_function(library, "cufftCreate", &cufft.create);
  bind_function(library, "cufftDestroy", &cufft.destroy);
  bind_function(library, "cufftSetAutoAllocation", &cufft.set_auto_allocation);
  bind_function(library, "cufftSetStream", &cufft.set_stream);
  bind_function(library, "cufftSetWorkArea", &cufft.set_work_area);
  bind_function(library, "cufftMakePlanMany64", &cufft.make_plan);
  bind_function(library, "cufftXtExec", &cufft.execute);
}

bool cufft_load(Error *error) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, load_once);
  return load_error.status == STATUS_OK || FAIL(error, load_error.status, "%s", load_error.message);
}

bool cufft_check(CufftResult result, const char *doing, Error *error) {
  enum { SUCCESS = 0, ALLOC_FAILED = 2 };
  // Only these codes mean the same in CUDA 12 and 13.
  static const char *const meanings[] = {
      "success",        "invalid plan",     "out of memory", "invalid type", "invalid value",
      "internal error", "execution failed", "setup failed",  "invalid size", "unaligned data"};
  if (result == SUCCESS) return true;
  // cuFFT hides the CUDA error behind its own, and that one may be fatal.
  if (result != ALLOC_FAILED && !gpu_check(cudaDeviceSynchronize(), doing, error)) return false;
  bool known = result > 0 && (size_t)result < sizeof meanings / sizeof *meanings;
  return FAIL(error, result == ALLOC_FAILED ? STATUS_OUT_OF_MEMORY : STATUS_DEVICE_FAILED,
              "cuFFT failed while %s: %s (code %d)", doing,
              known ? meanings[result] : "see cufftResult", result);
}

int cufft_type(FftKind kind, DType precision) {
  static const int types[][2] = {[COMPLEX_TO_COMPLEX] = {0x29, 0x69},
                                 [REAL_TO_COMPLEX] = {0x2a, 0x6a},
                                 [COMPLEX_TO_REAL] = {0x2c, 0x6c}};
  return types[kind][precision == FLOAT64];
}
