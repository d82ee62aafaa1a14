#include "ops/arrays/copy.h"

#include "runtime/transfer/host_copy.h"

#include <inttypes.h>

static bool copy_on_device(Call *call, const Operand *from, const Operand *to) {
  Backend *backend = call->backend;
  const void *source = from->array->data;
  Overlap overlap = operand_overlap(from, to);
  if (overlap == OVERLAP_EXACT) return true;
  if (overlap == OVERLAP_PARTIAL) {
    void *saved = call_scratch(call, from->bytes);
    if (!saved ||
        !submit_copy(backend, &(Copy){saved, source, from->bytes, to->array->dtype}, call->error)) {
      return false;
    }
    source = saved;
  }
  return submit_copy(backend, &(Copy){to->array->data, source, from->bytes, to->array->dtype},
                     call->error);
}

static bool copy_checked(Call *call, const Operand *from, const Operand *to) {
  Staging *staging = &call->queue->staging;
  if (from->array && to->array) return copy_on_device(call, from, to);
  if (from->array)
    return host_download(staging, from->array->data, &to->host, from->bytes, call->error);
  return to->array && host_upload(staging, &from->host, to->array->data, from->bytes, call->error);
}

bool copy_operand(Call *call, Operand *from, Operand *to) {
  const Array *model = to->array ? to->array : from->array;
  return operand_check(call, to, model->dtype, &model->shape) &&
         operand_check(call, from, model->dtype, &model->shape) &&
         operand_check_overlap(NULL, to, false, call->error) && copy_checked(call, from, to);
}

Array *array_copy_of(Call *call, DType dtype, const Shape *shape, Operand *from) {
  Array *copy = operand_check(call, from, dtype, shape) ? array_create(call, dtype, shape) : NULL;
  if (copy) copy_checked(call, from, &(Operand){.array = copy, .bytes = from->bytes});
  return array_unless_failed(call, copy);
}

bool array_get(Call *call, const Array *array, const PerAxis *indices, double *value) {
  const Shape *shape = &array->shape;
  if (!array_check_usable(call, array, "the array")) return false;
  if (dtype_is_complex(array->dtype)) {
    return REFUSE(
        call->error,
        "needed a real array, given %s; toDoubleArray or toFloatArray of a slice gives both parts",
        dtype_name(array->dtype));
  }
  if ((indices->count > 0 || shape_size(shape) > 1) &&
      !per_axis_check(indices, "indices", shape->rank, call->error))
    return false;
  int64_t offset = 0;
  for (int axis = 0; axis < indices->count; axis++) {
    int64_t index = indices->values[axis];
    if (index < 0 || index >= shape->dims[axis]) {
      return REFUSE(call->error, "indices: needed 0 to %" PRId64 " on axis %d, given %" PRId64,
                    shape->dims[axis] - 1, axis, index);
    }
    offset = offset * shape->dims[axis] + index;
  }
  *value =
      host_fetch_element(call, array->data + offset * dtype_bytes(array->dtype), array->dtype).re;
  return call->error->status == STATUS_OK;
}
