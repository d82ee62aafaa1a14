// A formula's operations, as templates that generated source calls.
#pragma once

#include "formula/operations.h"

#define AS_TEMPLATE(name, text, count, expression)       \
  template <typename T>                                  \
  __device__ inline T op_##name(T a, T b = 0, T c = 0) { \
    return (T)(expression);                              \
  }
FORMULA_OPERATIONS(AS_TEMPLATE)
