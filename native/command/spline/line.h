// One line of a table's values, or a stretch of one. Both back ends compile this header.
#pragma once

#include "command/lookup.h"

typedef struct {
  const TableAxis *axis;
  const double *knots;
  const void *values;
  DType precision;
  int64_t offset, step;  // of the whole line's values, in scalars
  // The stretch.
  int64_t first, intervals;
  double scale;
} Line;

SHARED double line_value(const Line *line, int64_t node) {
  int64_t period = line->axis->intervals;
  node += line->first;
  if (line->axis->periodic && (node < 0 || node >= period)) node = modulo(node, period);
  return element_load(line->values, line->precision, line->offset + node * line->step).re *
         line->scale;
}

// `count` values from `first` on, in steps of `side`. Away from the ends no load waits for another.
SHARED_HOT void line_values(const Line *line, int64_t first, int side, int count, double *values) {
  int64_t low = line->first + min64(first, first + (int64_t)(count - 1) * side);
  int64_t at = line->offset + (line->first + first) * line->step;
  if (line->axis->periodic && (low < 0 || low + count > line->axis->intervals)) {
    int64_t period = line->axis->intervals;
    int64_t node = modulo(line->first + first, period);
    UNROLL for (int k = 0; k < count; k++) {
      values[k] = element_load(line->values, line->precision, line->offset + node * line->step).re;
      node += side;
      node += node < 0 ? period : node == period ? -period : 0;
    }
  } else if (line->precision == FLOAT32) {
    UNROLL for (int k = 0; k < count; k++) values[k] =
        ((const float *)line->values)[at + (int64_t)k * side * line->step];
  } else {
    UNROLL for (int k = 0; k < count; k++) values[k] =
        ((const double *)line->values)[at + (int64_t)k * side * line->step];
  }
  UNROLL for (int k = 0; k < count; k++) values[k] *= line->scale;
}

// Doubles at even steps, which lets a GPU's threads interleave theirs.
typedef struct {
  double *first;
  int64_t step;
} Column;

#define ENTRY(column, index) ((column).first[(index) * (column).step])
