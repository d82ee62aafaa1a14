// What lies beyond the ends of an axis, as in numpy.pad. Both back ends compile this header.
#pragma once

#include "base/numbers.h"

#define OUTSIDE (-1)

SHARED int64_t boundary_period(Boundary boundary, int64_t length) {
  if (boundary == BOUNDARY_WRAP) return length;
  return boundary == BOUNDARY_SYMMETRIC ? 2 * length : max64(2 * length - 2, 1);
}

// The index whose value stands at `index`, or OUTSIDE for a zero.
SHARED int64_t boundary_source(Boundary boundary, int64_t index, int64_t length) {
  if (index >= 0 && index < length) return index;
  if (boundary == BOUNDARY_ZERO) return OUTSIDE;
  if (boundary == BOUNDARY_EDGE) return index < 0 ? 0 : length - 1;
  int64_t period = boundary_period(boundary, length);
  int64_t phase = modulo(index, period);
  return phase < length ? phase : period - phase - (boundary == BOUNDARY_SYMMETRIC);
}

// The first index from `from` on at which the value of `source` stands, or INT64_MAX.
SHARED int64_t boundary_next_copy(Boundary boundary, int64_t source, int64_t from, int64_t length) {
  if (boundary == BOUNDARY_ZERO || boundary == BOUNDARY_EDGE) {
    if (boundary_source(boundary, from, length) == source) return from;
    return from < source ? source : INT64_MAX;
  }
  int64_t period = boundary_period(boundary, length);
  int64_t ahead = modulo(source - from, period);
  if (boundary == BOUNDARY_WRAP) return from + ahead;
  return from + min64(ahead, modulo(-source - (boundary == BOUNDARY_SYMMETRIC) - from, period));
}
