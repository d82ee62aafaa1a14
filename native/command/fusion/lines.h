// The lines of data that a fused kernel works within. Both back ends compile this header.
#pragma once

#include "base/numbers.h"

// The transforms that can share a kernel.
typedef enum {
  FAMILY_NONE,  // maps alone, as one line
  FAMILY_COMPLEX,
  FAMILY_REAL,
  FAMILY_COSINE_1,
  FAMILY_SINE_1,
  FAMILY_TRIG_2_3,
  FAMILY_TRIG_4,
} Family;

// The middle of [outer][length][inner].
typedef struct {
  Family family;
  DType precision;
  int outer, length, inner;
  // If not 0, a line is a tile of so many rows, each `length` long, and `inner` is 1. Its
  // transforms may go down the columns too.
  int rows, goes_down;
  // If not 0, `length` is one of two factors of a long line, and this is the other. It is the
  // slowest part of `inner`.
  int partner, is_second_factor;
} Lines;

// Where a value varies. Only the real family has a spectrum of another length.
typedef enum { SIDE_UNIFORM, SIDE_SIGNAL, SIDE_SPECTRUM } Side;

SHARED int side_length(const Lines *lines, Side side) {
  return (lines->rows ? lines->rows : 1) *
         (side == SIDE_SPECTRUM ? lines->length / 2 + 1 : lines->length);
}

SHARED int64_t side_size(const Lines *lines, Side side) {
  return (int64_t)lines->outer * side_length(lines, side) * lines->inner;
}

// The side that has this many elements, if there is one.
SHARED Side side_with(const Lines *lines, int64_t count) {
  if (count > 1 && count == side_size(lines, SIDE_SIGNAL)) return SIDE_SIGNAL;
  return lines->family == FAMILY_REAL && count == side_size(lines, SIDE_SPECTRUM) ? SIDE_SPECTRUM
                                                                                  : SIDE_UNIFORM;
}

// Of the complex transform within each of the family's, along one row.
SHARED int core_length(const Lines *lines) {
  if (lines->family == FAMILY_COSINE_1) return lines->length - 1;
  if (lines->family == FAMILY_SINE_1) return lines->length + 1;
  return lines->family == FAMILY_COMPLEX || lines->length % 2 ? lines->length : lines->length / 2;
}
