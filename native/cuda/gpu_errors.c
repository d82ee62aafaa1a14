#include <stdatomic.h>

#include "cuda/gpu.h"

static _Atomic cudaError_t fatal_error = cudaSuccess;

// Older toolkits have no names for these.
enum {
  CONTAINED = 226,
  TENSOR_MEMORY_LEAK = 721,
  MPS_CLIENT_TERMINATED = 810,
  EXTERNAL_DEVICE = 911
};

bool gpu_error_is_fatal(cudaError_t result) {
  switch ((int)result) {
    case CONTAINED:
    case TENSOR_MEMORY_LEAK:
    case MPS_CLIENT_TERMINATED:
    case EXTERNAL_DEVICE:
    case cudaErrorNvlinkUncorrectable:
    case cudaErrorContextIsDestroyed:  // another library has reset the GPU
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
  if (gpu_error_is_fatal(result)) {
    fatal_error = result;
    return gpu_check_alive(error);
  }
  return FAIL(
      error, result == cudaErrorMemoryAllocation ? STATUS_OUT_OF_MEMORY : STATUS_DEVICE_FAILED,
      "CUDA failed while %s: %s (%s)", doing, cudaGetErrorString(result), cudaGetErrorName(result));
}
