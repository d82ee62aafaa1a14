#include "ops/arrays/copy.h"

#include "runtime/transfer/host_copy.h"

static bool copy_on_device(Call *call, const Operand *from, const Operand *to) {
  Backend *backend = call->backend;
  const void *source = from->array->data;
  Overlap overlap = operand_overlap(from, to);
  if (overlap == OVERLAP_EXACT) return true;
  if (overlap == OVERLAP_PARTIAL) {
    void *saved = call_scratch(call, from->bytes);
    if (!saved || !backend_copy(backend, saved, source, from->bytes, call->error)) {
      return false;
    }
    source = saved;
  }
  return backend_copy(backend, to->array->data, source, from->bytes, call->error);
}

bool copy_operand(Operand *from, Operand *to, Error *error) {
  const Array *model = to->array ? to->array : from->array;
  Call call;
  if (!call_begin(&call, model->device, RECORDED, error)) return false;
  if (operand_check(&call, to, model->dtype, &model->shape) &&
      operand_check(&call, from, model->dtype, &model->shape) &&
      operand_check_overlap(NULL, to, false, error)) {
    Staging *staging = &call.queue->staging;
    if (from->array && to->array) {
      copy_on_device(&call, from, to);
    } else if (to->array) {
      host_upload(staging, &from->host, to->array->data, to->bytes, error);
    } else if (from->array) {
      host_download(staging, from->array->data, &to->host, from->bytes, error);
    }
  }
  return call_end(&call);
}

Array *array_copy_of(Device *device, DType dtype, const Shape *shape, Operand *from, Error *error) {
  Call call;
  if (!call_begin(&call, device, NEEDS_HOST, error)) return NULL;
  Array *copy = operand_check(&call, from, dtype, shape) ? array_create(&call, dtype, shape) : NULL;
  if (copy && from->array) {
    backend_copy(call.backend, copy->data, from->array->data, from->bytes, error);
  } else if (copy) {
    host_upload(&call.queue->staging, &from->host, copy->data, from->bytes, error);
  }
  return call_end_with_array(&call, copy);
}
