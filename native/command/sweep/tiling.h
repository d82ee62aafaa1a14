// How threads share the lines of a sweep, and the work area that this takes. It depends on the
// shape alone, so results repeat bit for bit. Both back ends compile this header.
#pragma once

#include "command/sweep/sweep.h"

// Each thread of a tile has a piece: this many neighbouring rows of one line.
enum { TILE_THREADS = 256, PIECE_ROWS = 8 };
// Along a block's z, by CUDA's limit.
enum { MOST_LAYERS = 64 };
// A tile's rows of memory are at least this long, if the data's are.
enum { CUMSUM_RUN_BYTES = 128, TRIDIAGONAL_RUN_BYTES = 32 };
// Long lines of running sums are cut until there are about this many tiles to work on at once.
enum { CUMSUM_TASKS = 2048, ENOUGH_CUMSUM_TASKS = 256 };

// The threads are [TILE_THREADS / (pieces * columns)][pieces][columns]. All are powers of two.
typedef struct {
  int pieces, columns;
  int64_t groups;  // of lines
  int64_t tiles;   // along one line
} SweepTiling;

static inline SweepTiling tiling_of(const LineSweep *sweep, int run_bytes) {
  SweepTiling tiling = {1, 1, 0, 0};
  while (tiling.columns < sweep->inner && tiling.columns * dtype_bytes(sweep->dtype) < run_bytes)
    tiling.columns *= 2;
  while ((int64_t)tiling.pieces * PIECE_ROWS < sweep->length &&
         tiling.pieces * tiling.columns < TILE_THREADS)
    tiling.pieces *= 2;
  while (tiling.pieces * tiling.columns <
         (tiling.columns < sweep->inner ? TILE_THREADS : TILE_THREADS / MOST_LAYERS))
    tiling.columns *= 2;
  tiling.groups = divide_up(sweep_lines(sweep), TILE_THREADS / tiling.pieces);
  tiling.tiles = divide_up(sweep->length, (int64_t)tiling.pieces * PIECE_ROWS);
  return tiling;
}

// The tiles that one block takes in turn. If that is not a whole line, a first pass sums each such
// part.
static inline int64_t cumsum_turns(const SweepTiling *tiling) {
  bool is_whole = tiling->groups >= ENOUGH_CUMSUM_TASKS || tiling->tiles <= 2;
  return is_whole ? tiling->tiles : divide_up(tiling->tiles * tiling->groups, CUMSUM_TASKS);
}

static inline int64_t cumsum_work_bytes(const LineSweep *sweep) {
  SweepTiling tiling = tiling_of(sweep, CUMSUM_RUN_BYTES);
  int64_t parts = divide_up(tiling.tiles, cumsum_turns(&tiling));
  return parts > 1 ? parts * sweep_lines(sweep) * (int64_t)sizeof(double) : 0;
}

// Systems beyond a tile are reduced to the last row of each piece. The work area then holds those
// systems' sides and bands, and after them their own work area.
SHARED LineSweep reduced_sweep(const LineSweep *sweep) {
  LineSweep reduced = *sweep;
  reduced.length = divide_up(sweep->length, PIECE_ROWS);
  reduced.in = reduced.out = sweep->work;
  return reduced;
}

// A single thread keeps one number for each row.
static inline int64_t tridiagonal_work_bytes(const LineSweep *sweep, bool in_pieces) {
  int64_t bytes = in_pieces ? 0 : sweep_bytes(sweep);
  for (LineSweep level = *sweep; in_pieces && tiling_of(&level, TRIDIAGONAL_RUN_BYTES).tiles > 1;) {
    level = reduced_sweep(&level);
    bytes += (BANDS + 1) * sweep_bytes(&level);
  }
  return bytes;
}
