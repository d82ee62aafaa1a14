// The lines of data that a fused kernel works within. Both back ends compile this header.
#pragma once

#include "base/numbers.h"

// The transforms that can share a kernel.
typedef enum {
  FAMILY_NONE,  // pointwise work alone, as one line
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
} Lines;

// Where a value varies. Only the real family has a spectrum of another length.
typedef enum { SIDE_UNIFORM, SIDE_SIGNAL, SIDE_SPECTRUM } Side;

SHARED int side_length(const Lines *lines, Side side) {
  return side == SIDE_SPECTRUM ? lines->length / 2 + 1 : lines->length;
}

SHARED int64_t side_size(const Lines *lines, Side side) {
  return (int64_t)lines->outer * side_length(lines, side) * lines->inner;
}

// Of the complex transform within each of the family's.
SHARED int core_length(const Lines *lines) {
  if (lines->family == FAMILY_COSINE_1) return lines->length - 1;
  if (lines->family == FAMILY_SINE_1) return lines->length + 1;
  return lines->family == FAMILY_COMPLEX || lines->length % 2 ? lines->length : lines->length / 2;
}

// What passes between a kernel on rows and one on long columns is private, and lies in tiles, so
// that both meet whole sectors. A tile is TILE_ROWS rows of one sector each.
enum { TILE_ROWS = 2, TILE_ROW_BYTES = 32 };

SHARED unsigned tile_columns(DType dtype) {
  return TILE_ROW_BYTES / (unsigned)dtype_bytes(dtype);
}

SHARED unsigned tiled_pitch(DType dtype, unsigned columns) {
  return (unsigned)round_up(columns, tile_columns(dtype));
}

SHARED unsigned tiled_place(DType dtype, unsigned columns, unsigned row, unsigned column) {
  const unsigned across = tile_columns(dtype);
  return (row / TILE_ROWS * tiled_pitch(dtype, columns) + column / across * across) * TILE_ROWS +
         row % TILE_ROWS * across + column % across;
}
