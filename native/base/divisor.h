// Division by a number that is known before the loop, as a product and a shift (Granlund and
// Montgomery). Both back ends compile this header.
#pragma once

#include "base/numbers.h"

typedef struct {
  uint32_t multiplier, shift;
} Divisor;

// For 1 to 2^31.
SHARED Divisor divisor_of(int64_t value) {
  Divisor divisor = {0, 31};
  while ((int64_t)1 << (divisor.shift - 31) < value) divisor.shift++;
  divisor.multiplier = (uint32_t)divide_up((int64_t)1 << divisor.shift, value);
  return divisor;
}

// For a dividend below 2^31.
SHARED uint32_t divided(uint32_t dividend, Divisor divisor) {
  return (uint32_t)((uint64_t)dividend * divisor.multiplier >> divisor.shift);
}
