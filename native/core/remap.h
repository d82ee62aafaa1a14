// A strided copy that may change the element type. Both back ends compile this header.
#pragma once

#include "core/shape.h"

typedef struct {
  int64_t length;
  int64_t from_step, to_step;  // in elements
} RemapAxis;

// Complex to real keeps the real part.
typedef struct {
  DType from_type, to_type;
  int rank;
  RemapAxis axes[MAX_RANK];
} Remap;

SHARED int64_t remap_size(const Remap *remap) {
  int64_t size = 1;
  for (int axis = 0; axis < remap->rank; axis++) size *= remap->axes[axis].length;
  return size;
}

typedef struct {
  int64_t from, to;
} RemapOffsets;

// Where row `row` starts on each side; a row runs along the last axis.
SHARED RemapOffsets remap_row(const Remap *remap, int64_t row) {
  RemapOffsets offsets = {0, 0};
  for (int axis = remap->rank - 2; axis >= 0; axis--) {
    const RemapAxis *along = &remap->axes[axis];
    int64_t index = row;
    if (axis > 0) {
      row /= along->length;
      index -= row * along->length;
    }
    offsets.from += index * along->from_step;
    offsets.to += index * along->to_step;
  }
  return offsets;
}

SHARED RemapAxis remap_axis(int64_t length, int64_t from_step, int64_t to_step) {
  RemapAxis axis = {length, from_step, to_step};
  return axis;
}
