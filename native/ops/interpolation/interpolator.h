// An interpolation table. On the device it is one array: the knots, then the coefficients.
#pragma once

#include "runtime/transfer/operand.h"

typedef struct {
  Array memory;
  Table table;
  Shape shape;  // of its values
  bool stacked;
} Interpolator;
