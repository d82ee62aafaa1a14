#include "runtime/array.h"

#include <inttypes.h>
#include <stdlib.h>

#include "os/memory.h"

// It takes a block unless it is given foreign memory.
static void *make_owner(size_t struct_bytes, Call *call, DType dtype, const Shape *shape,
                        void *foreign) {
  Array *array = allocate_zeroed(struct_bytes, call->error);
  if (!array) return NULL;
  *array = (Array){
      .device = call->device, .owner = array, .dtype = dtype, .shape = *shape, .references = 1};
  array->block = foreign ? NULL : call_allocate(call, array_bytes(array));
  array->data = array->block ? array->block->memory : foreign;
  if (!array->data) {
    free(array);
    return NULL;
  }
  device_retain(call->device);
  footprint_add(&object_footprint, sizeof *array);
  return array;
}

void *array_create_in(size_t struct_bytes, Call *call, DType dtype, const Shape *shape) {
  return make_owner(struct_bytes, call, dtype, shape, NULL);
}

Array *array_over(Call *call, DType dtype, const Shape *shape, void *foreign) {
  return make_owner(sizeof(Array), call, dtype, shape, foreign);
}

Array *array_create(Call *call, DType dtype, const Shape *shape) {
  return array_create_in(sizeof(Array), call, dtype, shape);
}

void *array_unless_failed(const Call *call, Array *array) {
  if (call->error->status == STATUS_OK) return array;
  array_release(array);
  return NULL;
}

Array *array_zeros(Call *call, DType dtype, const Shape *shape) {
  Array *array = array_create(call, dtype, shape);
  if (array) submit_fill(call->backend, &(Fill){array->data, 0, array_bytes(array)}, call->error);
  return array_unless_failed(call, array);
}

bool array_of_scratch(Call *call, DType dtype, const Shape *shape, Array *array) {
  *array = (Array){.device = call->device, .owner = array, .dtype = dtype, .shape = *shape};
  array->data = call_scratch(call, array_bytes(array));
  return array->data;
}

static void drop_dependents(const Array *array, List dependents, bool closes) {
  for (int64_t i = 0; i < dependents.count; i++) {
    Array *other = *(Array **)((char *)dependents.items + (size_t)i * array->dependent_bytes);
    if (closes) array_close(other);
    array_release(other);
  }
  free(dependents.items);
}

void array_close(Array *array) {
  if (atomic_exchange(&array->closed, true) || array->owner != array) return;
  Call call;
  Error ignored = {0};  // a closed device has freed the block, and a failed one will on closing
  if (!call_begin(&call, array->device, UNRECORDED, &ignored)) return;
  if (array->block) {
    pool_give(&call.queue->pool, array->block);
  } else {
    Backend *backend = call.queue->backend;
    backend->ops->wait(backend, NULL, &ignored);  // its library may free the memory next
  }
  List dependents = array->dependents;
  array->dependents = (List){0};
  call_end(&call);
  drop_dependents(array, dependents, true);
}

const Array *array_retain(const Array *array) {
  if (array) ((Array *)array)->references++;
  return array;
}

static void free_orphan(void *owner) {
  Array *array = owner;
  Queue *queue = &array->device->queue;
  if (!array->closed && array->block && queue->backend) pool_give(&queue->pool, array->block);
  free(array);
}

void array_release(const Array *held) {
  Array *array = (Array *)held;
  if (!array || atomic_fetch_sub(&array->references, 1) > 1) return;
  footprint_remove(&object_footprint, sizeof *array);
  if (array->owner == array) {
    drop_dependents(array, array->dependents, false);
    array->orphan = (Orphan){NULL, array, free_orphan};
    device_abandon(array->device, &array->orphan);
  } else {
    array_release(array->owner);
    free(array);
  }
}

bool array_check_open(const Array *array, const char *name, Error *error) {
  if (array->device->closed)
    return FAIL(error, STATUS_WRONG_STATE, "%s: its device is closed", name);
  if (array->closed) return FAIL(error, STATUS_WRONG_STATE, "%s is closed", name);
  return !array->owner->closed || FAIL(error, STATUS_WRONG_STATE, "%s views a closed array", name);
}

bool array_check_usable(const Call *call, const Array *array, const char *name) {
  if (array->device != call->device) {
    return REFUSE(call->error, "%s: needed an array of this device, given one of another device",
                  name);
  }
  if (!array_check_open(array, name, call->error)) return false;
  if (!call->tape || array->references == 0) return true;
  if (holdings_add(&call->tape->arrays, array, call->error)) array_retain(array);
  return call->error->status == STATUS_OK;
}

static Array *make_view(Array *array, int64_t first, const Shape *shape, Error *error) {
  if (!array_check_open(array, "the array", error)) return NULL;
  Array *view = allocate_zeroed(sizeof *view, error);
  if (!view) return NULL;
  *view = (Array){.device = array->device,
                  .owner = array->owner,
                  .data = array->data + first * dtype_bytes(array->dtype),
                  .dtype = array->dtype,
                  .shape = *shape,
                  .references = 1};
  array_retain(array->owner);
  footprint_add(&object_footprint, sizeof *view);
  return view;
}

static bool check_has_axis(const Array *array, Error *error) {
  return array->shape.rank > 0 || REFUSE(error, "slice: needed an array with an axis, given []");
}

Array *array_at(Array *array, int64_t index, Error *error) {
  if (!check_has_axis(array, error)) return NULL;
  if (index < 0 || index >= array->shape.dims[0]) {
    REFUSE(error, "index: needed 0 to %" PRId64 ", given %" PRId64, array->shape.dims[0] - 1,
           index);
    return NULL;
  }
  Shape shape = {.rank = array->shape.rank - 1};
  for (int axis = 0; axis < shape.rank; axis++) shape.dims[axis] = array->shape.dims[axis + 1];
  return make_view(array, index * shape_size(&shape), &shape, error);
}

Array *array_range(Array *array, int64_t from, int64_t to, Error *error) {
  if (!check_has_axis(array, error)) return NULL;
  Shape shape = array->shape;
  if (from < 0 || from >= to || to > shape.dims[0]) {
    REFUSE(error, "from, to: needed 0 <= from < to <= %" PRId64 ", given %" PRId64 " and %" PRId64,
           shape.dims[0], from, to);
    return NULL;
  }
  shape.dims[0] = to - from;
  return make_view(array, from * shape_span(&shape, 1, shape.rank), &shape, error);
}

Array *array_reshape(Array *array, const Shape *shape, Error *error) {
  if (shape_size(shape) != shape_size(&array->shape)) {
    REFUSE(error, "shape: needed %" PRId64 " elements, given %s with %" PRId64,
           shape_size(&array->shape), shape_text(shape).text, shape_size(shape));
    return NULL;
  }
  return make_view(array, 0, shape, error);
}
