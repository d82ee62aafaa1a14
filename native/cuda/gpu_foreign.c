// Asks the driver about memory that another library has allocated.
#include <inttypes.h>

#include "cuda/gpu.h"

bool gpu_check_foreign(Backend *backend, const void *memory, int64_t bytes, Error *error) {
  const char *doing = "examining an address";
  CUdeviceptr address = address_of(memory);
  CUpointer_attribute asked[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                 CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, CU_POINTER_ATTRIBUTE_CONTEXT,
                                 CU_POINTER_ATTRIBUTE_IS_MANAGED};
  unsigned type = 0;  // as for memory that the driver does not know
  int gpu = -1;
  CUcontext context = NULL;
  unsigned is_managed = 0;
  if (!gpu_check(driver.describe_pointer(COUNT_OF(asked), asked,
                                         (void *[]){&type, &gpu, &context, &is_managed}, address),
                 doing, error))
    return false;
  // Memory from a stream's pool has no context.
  const char *fault = type != CU_MEMORYTYPE_DEVICE      ? "is not a GPU's memory"
                      : is_managed                      ? "is managed memory"
                      : gpu != ((Gpu *)backend)->handle ? "is another GPU's memory"
                      : context && context != backend->context
                          ? "belongs to a context other than the GPU's primary one"
                          : NULL;
  CUdeviceptr first = 0;
  size_t size = 0;
  if (!fault && driver.find_allocation(&first, &size, address) != CUDA_SUCCESS)
    fault = "is not allocated";
  if (fault)
    return REFUSE(error, "address: needed memory of %s, but %#llx %s", backend->name, address,
                  fault);
  int64_t left = (int64_t)(first + size - address);
  return bytes <= left || REFUSE(error,
                                 "shape: needed at most the %" PRId64
                                 " bytes that are allocated from %#llx on, given %" PRId64,
                                 left, address, bytes);
}
