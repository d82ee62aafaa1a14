// Builds an interpolation table. On the device it is one array: the knots, then the coefficients.
#pragma once

#include "runtime/transfer/operand.h"

// The order is that of the Java constants.
typedef enum { AXIS_UNIFORM, AXIS_PERIODIC, AXIS_NODES } AxisKind;

// Already checked: at least two samples, finite and strictly monotonic.
typedef struct {
  AxisKind kind;
  int64_t samples;
  const double *numbers;  // first and last; start and period; or the nodes
} AxisSpec;

typedef struct {
  Table table;
  bool stacked;
  int64_t knot_count;
} TableSpec;

// `shape` is that of the values.
Array *table_make(Device *device, Method method, int64_t rank, const AxisSpec *axes, DType dtype,
                  const Shape *shape, Operand *values, TableSpec *spec, Error *error);
