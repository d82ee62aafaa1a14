// Counter-based random numbers. Both back ends compile this header.
#pragma once

#include "base/numbers.h"

// Output number `counter` of SplitMix64 (Steele, Lea and Flood) seeded with `seed`.
SHARED uint64_t random_bits(uint64_t seed, uint64_t counter) {
  uint64_t z = seed + (counter + 1) * 0x9E3779B97F4A7C15U;
  z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9U;
  z = (z ^ (z >> 27)) * 0x94D049BB133111EBU;
  return z ^ (z >> 31);
}

// In [0, 1).
SHARED double random_fraction(uint64_t bits) {
  return (double)(bits >> 11) * 0x1p-53;
}

// A stream's position. It lives on the device, so that a recording draws fresh numbers and follows
// a new seed.
typedef struct {
  uint64_t seed, runs;
} RandomState;
