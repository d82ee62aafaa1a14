// One line of a table's values, or a stretch of one. Both back ends compile this header.
#pragma once

#include "command/lookup.h"

typedef struct {
  const TableAxis *axis;
  const double *knots;
  const void *values;
  DType precision;
  int64_t offset, step;  // of the whole line's values, in scalars
  // The stretch. On a periodic axis it may pass either end.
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

// Doubles at even steps, which lets a GPU's threads interleave theirs.
typedef struct {
  double *first;
  int64_t step;
} Column;

#define ENTRY(column, index) ((column).first[(index) * (column).step])
