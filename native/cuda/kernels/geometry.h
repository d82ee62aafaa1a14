// How the kernels share out their work. The C code that launches them compiles this header too.
#pragma once

#include "base/divisor.h"

enum { WARP = 32, BLOCK_THREADS = 256, SECTOR_BYTES = 32, LINE_BYTES = 128 };
// What any GPU gives a block without being asked.
#define BLOCK_SHARED_BYTES (48 * KIB)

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

// The elements that a thread loads at once in a remap, or in the passes of a cosine or sine
// transform.
#define LOAD_DEPTH(element_bytes) ((element_bytes) > 4 ? 4 : 8)
#define TRANSPOSE_THREADS(element_bytes) ((element_bytes) > 4 ? 256 : 128)
// Likewise for the modes of a non-uniform FFT.
enum { MODES_DEPTH = 8 };

enum {
  STENCIL_RUN = 7,   // neighbouring outputs of one thread; an odd number keeps banks apart
  NARROW_LANES = 8,  // short rows share a warp
};

// In a stencil with few columns of taps, a thread takes this many outputs down one column.
enum { COLUMN_RUN = 8, NARROW_TAPS = 7 };

typedef struct {
  int inputs, outputs, taps, centre;
  int input_step, output_step, tap_step;
} StencilAxis;

typedef struct {
  StencilAxis down, across, along;  // the first two are axes 0 and 1, in either order
  bool down_is_faster;
  uint32_t middle;  // runs or rows along axis 1
  uint32_t threads_per_item;
  Divisor by_width, by_middle;
} ColumnSplit;

typedef struct {
  int radix;
  int gap;  // between the rows of a butterfly
  Divisor by_gap;
} ColumnPass;

enum { MAX_COLUMN_PASSES = 6, MAX_COLUMN_THREADS = 1024 };
#define MAX_COLUMN_RADIX(real_bytes) ((real_bytes) > 4 ? 8 : 16)
// A transform down columns. A block takes 2^column_bits neighbouring ones at a time.
typedef struct {
  const void *in;
  void *out;
  int64_t columns, inner;
  double scale;
  bool inverse, real;
  int length, column_bits, pass_count;
  ColumnPass passes[MAX_COLUMN_PASSES];
} ColumnFft;

enum {
  TEAM_ROWS = 2,     // of a matrix, that one team sums at once, sharing each load of x
  ROW_DEPTH = 8,     // loads in flight along each
  COLUMN_DEPTH = 4,  // loads that a thread keeps in flight down a column
};
// Of a matrix, that one thread sums at once, sharing each load of x.
#define THREAD_COLUMNS(element_bytes) ((element_bytes) > 8 ? 2 : 4)

// In a product with a stack, a block sums this many outputs, and holds this many inputs of each of
// its vectors at a time.
enum { STACK_THREADS = 128, STACK_CHUNK = 64 };
// Of the matrix, that it holds.
enum { STACK_TILES_BYTES = 128 * STACK_THREADS };
// The real vectors that it takes at once, and the blocks that share a multiprocessor.
#define STACK_WIDTH(wide) ((wide) ? 32 : 8)
#define STACK_SHARERS(precision, wide) (!(wide) ? 4 : (precision) == FLOAT64 ? 3 : 2)
// Tensor cores read several vectors at once, which must not meet in a bank.
#define STACK_PITCH(precision) (STACK_CHUNK + ((precision) == FLOAT64 ? 8 : 0))

// Such a product's sizes in real numbers. A complex vector counts as two real ones.
typedef struct {
  int64_t outputs, inputs, vectors;
} StackSizes;

// Kernels that take points through a tile are made for windows up to these two widths.
enum { NARROW_SPAN = 8, WIDE_SPAN = 16 };
#define TILE_THREADS(rank, span) ((rank) > 1 && (span) == WIDE_SPAN ? 256 : 128)

enum { CONVERGENCE_STAGES = 4, BLEND_DEPTH = 4 };

typedef struct {
  int lanes;  // threads across a row; a power of two
  bool backwards;
  int64_t parts, part_length;
  int64_t blocks_per_part;
} ProductSplit;
