// How the kernels share out their work. The C code that launches them compiles this header too.
#pragma once

#include "base/numbers.h"

enum { WARP = 32, BLOCK_THREADS = 256 };

// Rows cut into segments, each the work of up to a warp, whose threads take its columns in turn.
typedef struct {
  int64_t rows, length, segments;
  int lanes, width;
} RowSplit;

SHARED RowSplit split_rows(int64_t rows, int64_t length, int lanes, int per_thread) {
  int width = lanes * per_thread;
  RowSplit split = {rows, length, divide_up(length, width), lanes, width};
  return split;
}

SHARED int64_t split_threads(const RowSplit *split) {
  return split->rows * split->segments * split->lanes;
}

// Elements of a remap that a thread loads at once.
enum { REMAP_DEPTH = 4 };
// Likewise in the passes of a cosine or sine transform.
enum { TRIG_DEPTH = 4 };
// Likewise for the modes of a non-uniform FFT.
enum { MODES_DEPTH = 8 };

enum {
  STENCIL_RUN = 7,   // neighbouring outputs of one thread; an odd number keeps banks apart
  NARROW_LANES = 8,  // short rows share a warp
};

enum {
  TEAM_ROWS = 2,     // of a matrix, that one team sums at once, sharing each load of x
  ROW_DEPTH = 8,     // loads in flight along each
  COLUMN_DEPTH = 8,  // loads that a thread keeps in flight down a column
};

// Kernels that take points through a tile are made for windows up to these two widths.
enum { NARROW_SPAN = 8, WIDE_SPAN = 16 };
#define TILE_THREADS(rank, span) ((rank) > 1 && (span) == WIDE_SPAN ? 256 : 128)

enum { JUDGE_STAGES = 4 };

typedef struct {
  int lanes;  // threads across a row; a power of two
  bool backwards;
  int64_t parts, part_length;
  int64_t blocks_per_part;
} ProductSplit;
