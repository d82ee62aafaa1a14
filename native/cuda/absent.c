// Takes the GPU back end's place in a build without a CUDA Toolkit.
#include "cuda/cuda_backend.h"

Backend *cuda_backend_open(int ordinal, Error *error) {
  error_set(error, STATUS_DEVICE_FAILED,
            "this build of cufft4j is CPU-only; rebuild it with a CUDA Toolkit's nvcc on the PATH");
  return NULL;
}
