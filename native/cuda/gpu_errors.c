#include <stdatomic.h>

#include "cuda/gpu.h"

static _Atomic cudaError_t fatal_error = cudaSuccess;

static bool is_fatal(cudaError_t result) {
  switch (result) {
    case cudaErrorIllegalAddress:
    case cudaErrorLaunchTimeout:
    case cudaErrorAssert:
    case cudaErrorHardwareStackError:
    case cudaErrorIllegalInstruction:
    case cudaErrorMisalignedAddress:
    case cudaErrorInvalidAddressSpace:
    case cudaErrorInvalidPc:
    case cudaErrorLaunchFailure:
    case cudaErrorECCUncorrectable:
      return true;
    default:
      return false;
  }
}

bool gpu_check_alive(Error *error) {
  cudaError_t result = fatal_error;
  return result == cudaSuccess ||
         FAIL(error, STATUS_RESTART_NEEDED, "CUDA cannot be used until the JVM restarts: %s (%s)",
              cudaGetErrorString(result), cudaGetErrorName(result));
}

bool gpu_check(cudaError_t result, const char *doing, Error *error) {
  if (result == cudaSuccess) return true;
  cudaGetLastError();  // or the next launch would report it again
  if (is_fatal(result)) {
    fatal_error = result;
    return gpu_check_alive(error);
  }
  return FAIL(
      error, result == cudaErrorMemoryAllocation ? STATUS_OUT_OF_MEMORY : STATUS_DEVICE_FAILED,
      "CUDA failed while %s: %s (%s)", doing, cudaGetErrorString(result), cudaGetErrorName(result));
}
