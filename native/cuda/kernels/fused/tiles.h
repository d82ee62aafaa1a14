// What passes between a kernel on rows and one on long columns is private, and lies in tiles, so
// that both meet whole sectors. The C code compiles this header too.
#pragma once

#include "base/numbers.h"

// A tile is TILE_ROWS rows of one sector each.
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
