// Builds an interpolation table. On the device it is one array: the knots, then the coefficients.
#pragma once

#include "ops/interpolation/axis.h"
#include "runtime/transfer/operand.h"

typedef struct {
  Array memory;
  Table table;
  bool stacked;
} Interpolator;

// `shape` is that of the values. `axes` is read only if `rank` is in range. Needs a live call.
Interpolator *table_make(Call *call, Method method, int64_t rank, const AxisSpec *axes, DType dtype,
                         const Shape *shape, Operand *values);
