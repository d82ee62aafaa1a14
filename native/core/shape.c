#include "core/shape.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

bool shape_make(Shape *shape, const char *name, int64_t rank, const int64_t *dims, Error *error) {
  if (rank > MAX_RANK) {
    return REFUSE(error, "%s: needed at most %d axes, given %" PRId64, name, MAX_RANK, rank);
  }
  *shape = (Shape){.rank = (int)rank};
  for (int axis = 0; axis < rank; axis++) shape->dims[axis] = dims[axis];
  int64_t size = 1;
  for (int axis = 0; axis < rank; axis++) {
    if (dims[axis] < 1) {
      return REFUSE(error, "%s: needed lengths of at least 1, given %s", name,
                    shape_text(shape).text);
    }
    if (__builtin_mul_overflow(size, dims[axis], &size) || size > MAX_ELEMENTS) {
      return REFUSE(error, "%s: needed at most 2^48 elements, given %s", name,
                    shape_text(shape).text);
    }
  }
  return true;
}

bool shape_axis(const Shape *shape, const char *name, int64_t given, int *axis, Error *error) {
  if (given < -shape->rank || given >= shape->rank) {
    return REFUSE(error, "%s: needed an axis from %d to %d for shape %s, given %" PRId64, name,
                  -shape->rank, shape->rank - 1, shape_text(shape).text, given);
  }
  *axis = (int)(given < 0 ? given + shape->rank : given);
  return true;
}

int64_t shape_span(const Shape *shape, int from, int to) {
  int64_t size = 1;
  for (int axis = from; axis < to; axis++) size *= shape->dims[axis];
  return size;
}

int64_t shape_size(const Shape *shape) {
  return shape_span(shape, 0, shape->rank);
}

bool shape_equal(const Shape *a, const Shape *b) {
  return a->rank == b->rank && memcmp(a->dims, b->dims, (size_t)a->rank * sizeof(int64_t)) == 0;
}

ShapeText shape_text(const Shape *shape) {
  ShapeText result = {"["};
  size_t used = 1;
  for (int axis = 0; axis < shape->rank; axis++) {
    used += (size_t)snprintf(result.text + used, sizeof result.text - used, "%s%" PRId64,
                             axis ? ", " : "", shape->dims[axis]);
  }
  result.text[used] = ']';
  return result;
}
