#include "ops/device/interop.h"

#include <inttypes.h>

static bool check_shares(const Call *call) {
  return call->backend->ops->check_foreign ||
         FAIL(call->error, STATUS_WRONG_STATE,
              "only a GPU shares its memory and stream, and this device is the CPU");
}

void *interop_address(Call *call, const Array *array) {
  return check_shares(call) && array_check_usable(call, array, "array") ? array->data : NULL;
}

void *interop_stream(Call *call) {
  return check_shares(call) ? call->backend->ops->queue_handle(call->backend) : NULL;
}

Array *interop_view(Call *call, void *memory, DType dtype, const Shape *shape) {
  if (!check_shares(call)) return NULL;
  int64_t element = dtype_bytes(dtype);
  uint64_t address = (uintptr_t)memory;
  if (!memory || address % (uint64_t)element != 0) {
    REFUSE(call->error, "address: needed a multiple of %" PRId64 " other than 0, given %#" PRIx64,
           element, address);
    return NULL;
  }
  return call->backend->ops->check_foreign(call->backend, memory, shape_size(shape) * element,
                                           call->error)
             ? array_over(call, dtype, shape, memory)
             : NULL;
}
