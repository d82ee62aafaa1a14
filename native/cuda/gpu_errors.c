#include <stdatomic.h>

#include "cuda/gpu.h"

static _Atomic CUresult fatal_error = CUDA_SUCCESS;

// Older toolkits have no names for these.
enum {
  CONTAINED = 226,
  TENSOR_MEMORY_LEAK = 721,
  MPS_CLIENT_TERMINATED = 810,
  EXTERNAL_DEVICE = 911
};

bool gpu_error_is_fatal(CUresult result) {
  switch ((int)result) {
    case CONTAINED:
    case TENSOR_MEMORY_LEAK:
    case MPS_CLIENT_TERMINATED:
    case EXTERNAL_DEVICE:
    case CUDA_ERROR_NVLINK_UNCORRECTABLE:
    case CUDA_ERROR_CONTEXT_IS_DESTROYED:  // another library has reset the GPU
    case CUDA_ERROR_ILLEGAL_ADDRESS:
    case CUDA_ERROR_LAUNCH_TIMEOUT:
    case CUDA_ERROR_ASSERT:
    case CUDA_ERROR_HARDWARE_STACK_ERROR:
    case CUDA_ERROR_ILLEGAL_INSTRUCTION:
    case CUDA_ERROR_MISALIGNED_ADDRESS:
    case CUDA_ERROR_INVALID_ADDRESS_SPACE:
    case CUDA_ERROR_INVALID_PC:
    case CUDA_ERROR_LAUNCH_FAILED:
    case CUDA_ERROR_ECC_UNCORRECTABLE:
      return true;
    default:
      return false;
  }
}

static bool describe(CUresult result, Status status, const char *start, const char *doing,
                     Error *error) {
  const char *text = NULL;
  const char *name = NULL;
  driver.error_text(result, &text);
  driver.error_name(result, &name);
  return FAIL(error, status, "%s%s: %s (%s)", start, doing, text ? text : "unknown error",
              name ? name : "no name");
}

bool gpu_check_alive(Error *error) {
  CUresult result = fatal_error;
  return result == CUDA_SUCCESS ||
         describe(result, STATUS_RESTART_NEEDED, "CUDA cannot be used until the JVM restarts", "",
                  error);
}

bool gpu_check(CUresult result, const char *doing, Error *error) {
  if (result == CUDA_SUCCESS) return true;
  if (gpu_error_is_fatal(result)) {
    fatal_error = result;
    return gpu_check_alive(error);
  }
  return describe(result,
                  result == CUDA_ERROR_OUT_OF_MEMORY ? STATUS_OUT_OF_MEMORY : STATUS_DEVICE_FAILED,
                  "CUDA failed while ", doing, error);
}
