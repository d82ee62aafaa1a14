#include "ops/arrays/rearrange.h"

#include <inttypes.h>

#include "runtime/transfer/host_copy.h"

static bool check_arrays(const Call *call, const Array *source, const Array *target, DType dtype,
                         const Shape *shape) {
  Operand out = {.name = "target", .array = target};
  return array_check_usable(call, source, "source") && operand_check(call, &out, dtype, shape);
}

static bool check_ranks(const Array *source, const Array *target, Error *error) {
  return source->shape.rank == target->shape.rank ||
         REFUSE(error, "target: needed %d axes, given shape %s", source->shape.rank,
                shape_text(&target->shape).text);
}

static bool check_block(const char *name, const PerAxis *start, const int64_t *lengths,
                        const Shape *shape, Error *error) {
  if (!per_axis_check(start, name, shape->rank, error)) return false;
  for (int axis = 0; axis < shape->rank; axis++) {
    if (start->values[axis] < 0 || start->values[axis] > shape->dims[axis] - lengths[axis]) {
      return REFUSE(error,
                    "%s: needed a block within the %" PRId64 " entries of axis %d, given %" PRId64
                    " entries from %" PRId64,
                    name, shape->dims[axis], axis, lengths[axis], start->values[axis]);
    }
  }
  return true;
}

// The source's memory, or a copy of it if the target would overwrite it.
static const char *safe_source(Call *call, const Array *source, const Array *target) {
  if (!arrays_overlap(source, target)) return source->data;
  char *saved = call_scratch(call, array_bytes(source));
  return saved && submit_copy(call->backend,
                              &(Copy){saved, source->data, array_bytes(source), source->dtype},
                              call->error)
             ? saved
             : NULL;
}

// target[start + i] = source[i + shift] for each i within `lengths`. NULL starts are zeros.
static bool run_shifted(Call *call, const Array *source, const Array *target,
                        const int64_t *lengths, const int64_t *shifts, const int64_t *starts,
                        Boundary boundary) {
  Remap remap = remap_make(source->dtype, safe_source(call, source, target), target->dtype, NULL);
  int rank = source->shape.rank;
  int64_t offset = 0;
  for (int axis = 0; axis < rank; axis++) {
    RemapAxis *along = remap_add(&remap, lengths[axis], shape_span(&source->shape, axis + 1, rank),
                                 shape_span(&target->shape, axis + 1, rank));
    along->mapped_length = source->shape.dims[axis];
    along->shift = shifts[axis];
    if (starts) offset += starts[axis] * along->step;
  }
  remap.to = target->data + offset * dtype_bytes(target->dtype);
  remap.boundary = boundary;
  return remap.from && submit_simplified_remap(call->backend, &remap, call->error);
}

bool array_pad(Call *call, const Array *source, const Array *target, const PerAxis *before,
               Boundary boundary) {
  if (!check_arrays(call, source, target, source->dtype, &target->shape) ||
      !check_ranks(source, target, call->error) ||
      !check_block("before", before, source->shape.dims, &target->shape, call->error))
    return false;
  int64_t shifts[MAX_RANK] = {0};
  for (int axis = 0; axis < before->count; axis++) shifts[axis] = -before->values[axis];
  return run_shifted(call, source, target, target->shape.dims, shifts, NULL, boundary);
}

bool array_copy_block(Call *call, const Array *source, const PerAxis *source_start,
                      const Array *target, const PerAxis *target_start, const PerAxis *lengths) {
  Error *error = call->error;
  Shape block;
  return check_arrays(call, source, target, source->dtype, &target->shape) &&
         check_ranks(source, target, error) &&
         per_axis_check(lengths, "lengths", source->shape.rank, error) &&
         shape_make(&block, "lengths", lengths->count, lengths->values, error) &&
         check_block("start", source_start, block.dims, &source->shape, error) &&
         check_block("targetStart", target_start, block.dims, &target->shape, error) &&
         run_shifted(call, source, target, block.dims, source_start->values, target_start->values,
                     BOUNDARY_ZERO);
}

bool array_roll(Call *call, const Array *source, const Array *target, const PerAxis *shifts) {
  const Shape *shape = &source->shape;
  if (!check_arrays(call, source, target, source->dtype, shape) ||
      !per_axis_check(shifts, "shifts", shape->rank, call->error))
    return false;
  int64_t back[MAX_RANK] = {0};
  for (int axis = 0; axis < shape->rank; axis++)
    back[axis] = -modulo(shifts->values[axis], shape->dims[axis]);
  return run_shifted(call, source, target, shape->dims, back, NULL, BOUNDARY_WRAP);
}

bool array_fftshift(Call *call, const Array *source, const Array *target, const PerAxis *axes,
                    bool inverse) {
  const Shape *shape = &source->shape;
  unsigned chosen = ~0U;
  int last;
  if (axes->count > 0 && !shape_axes(shape, axes->count, axes->values, &chosen, &last, call->error))
    return false;
  PerAxis shifts = {.count = shape->rank};
  for (int axis = 0; axis < shape->rank; axis++) {
    if ((chosen >> axis) & 1U) shifts.values[axis] = shape->dims[axis] / (inverse ? -2 : 2);
  }
  return array_roll(call, source, target, &shifts);
}

bool array_transpose(Call *call, const Array *source, const Array *target, const PerAxis *axes) {
  const Shape *shape = &source->shape;
  unsigned chosen;
  int last;
  if (axes->count > 0 &&
      (!per_axis_check(axes, "axes", shape->rank, call->error) ||
       !shape_axes(shape, axes->count, axes->values, &chosen, &last, call->error)))
    return false;
  Shape transposed = {.rank = shape->rank};
  int64_t steps[MAX_RANK] = {0};
  for (int a = 0; a < shape->rank; a++) {
    int from = axes->count > 0 ? (int)modulo(axes->values[a], shape->rank) : shape->rank - 1 - a;
    transposed.dims[a] = shape->dims[from];
    steps[a] = shape_span(shape, from + 1, shape->rank);
  }
  if (!check_arrays(call, source, target, source->dtype, &transposed)) return false;
  Remap remap =
      remap_make(source->dtype, safe_source(call, source, target), target->dtype, target->data);
  for (int a = 0; a < shape->rank; a++)
    remap_add(&remap, transposed.dims[a], steps[a], shape_span(&transposed, a + 1, shape->rank));
  return remap.from && submit_simplified_remap(call->backend, &remap, call->error);
}

bool array_convert(Call *call, const Array *source, const Array *target) {
  const int64_t none[MAX_RANK] = {0};
  return check_arrays(call, source, target, target->dtype, &source->shape) &&
         run_shifted(call, source, target, source->shape.dims, none, NULL, BOUNDARY_ZERO);
}

Indices *indices_make(Call *call, const int64_t *given, int64_t count) {
  if (count < 1) {
    REFUSE(call->error, "indices: needed at least 1, given 0");
    return NULL;
  }
  Indices *indices = array_create_in(sizeof *indices, call, FLOAT64, &(Shape){1, {count}});
  if (!indices) return NULL;
  indices->least = indices->greatest = given[0];
  double *values = HOST_SCRATCH(call, double, count);
  for (int64_t i = 0; values && i < count; i++) {
    indices->least = min64(indices->least, given[i]);
    indices->greatest = max64(indices->greatest, given[i]);
    values[i] = (double)given[i];
  }
  if (values) host_send_doubles(call, values, count, FLOAT64, indices->values.data);
  return array_unless_failed(call, &indices->values);
}

bool array_take(Call *call, const Array *source, const Indices *indices, const Array *target) {
  const Array *values = &indices->values;
  int64_t size = shape_size(&source->shape);
  if (indices->least < -size || indices->greatest >= size) {
    return REFUSE(call->error, "indices: needed %" PRId64 " to %" PRId64 ", given %" PRId64, -size,
                  size - 1, indices->greatest >= size ? indices->greatest : indices->least);
  }
  if (!array_check_usable(call, values, "indices") ||
      !check_arrays(call, source, target, source->dtype, &values->shape))
    return false;
  Take take = {safe_source(call, source, target),
               (const double *)values->data,
               target->data,
               source->dtype,
               size,
               shape_size(&values->shape)};
  return take.in && submit_take(call->backend, &take, call->error);
}
