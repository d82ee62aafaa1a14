// Reads and additions through `at` whose indices are sums of whole multiples of the formula's own,
// and never leave the array. They go by rows, and their indices are not worked out.
#pragma once

#include "command/formula_run.h"

// What one run knows of an instruction. If `is_linear`, its value is first + steps . indices.
typedef struct {
  int64_t first, steps[MAX_RANK];
  bool is_linear, is_needed;
} Linear;

// Fills one for each instruction.
void find_linear_values(const FormulaRun *run, const double *uniforms, Linear *values);

// The elements from some flat index on, cut where the offset stops going on in step.
typedef struct {
  const Linear *place;
  const int64_t *dims;
  int rank;
  int64_t indices[MAX_RANK], offset;
} Rows;

Rows rows_from(const FormulaRun *run, const Linear *place, int64_t element);

static inline int64_t row_step(const Rows *rows) {
  return rows->place->steps[rows->rank - 1];
}

static inline int64_t left_in_row(const Rows *rows) {
  return rows->dims[rows->rank - 1] - rows->indices[rows->rank - 1];
}

static inline void next_row(Rows *rows) {
  for (int axis = rows->rank - 1; axis > 0; axis--) {
    rows->offset += rows->place->steps[axis - 1] - rows->indices[axis] * rows->place->steps[axis];
    rows->indices[axis] = 0;
    if (++rows->indices[axis - 1] < rows->dims[axis - 1]) return;
  }
}
