// The cells that one bin of points touches, copied from the grid or added to it.
#pragma once

#include "cpu/kernels/vector.h"

// A point's row of weights is up to WINDOW_ROW long, and must not reach its own next row.
#define TILE_PITCH(rank) (TILE_SIDE(rank) < WINDOW_ROW ? WINDOW_ROW : TILE_SIDE(rank))
#define TILE_PLANE(rank) (TILE_CELLS(rank) / TILE_SIDE(rank) * TILE_PITCH(rank) + WINDOW_ROW)
// In one dimension, 2^6 cells count as a slice.
#define SLICE_BITS 6

typedef struct {
  _Alignas(64) Real cells[2 * TILE_PLANE(MAX_GRID_RANK)];  // the real parts, then the imaginary
  int32_t corner[MAX_GRID_RANK];
  // Only for spreading floats.
  uint8_t hits[TILE_PLANE(MAX_GRID_RANK)];  // on each first cell, since it was last carried
  bool has_carry;
  double carry[sizeof(Real) < sizeof(double) ? 2 * TILE_PLANE(MAX_GRID_RANK) : 1];
} Tile;

// Part of a row that is unbroken in the grid too.
typedef struct {
  int32_t column, cell, length;
} Stretch;

INLINE int find_stretches(const PointGrid *grid, int rank, const Tile *tile, Stretch *stretches) {
  int count = 0;
  int32_t expected = -1;
  for (int column = 0; column < TILE_SIDE(rank); column++) {
    int32_t cell = cell_at(grid, rank - 1, tile->corner[rank - 1] + column);
    if (cell < 0) continue;
    if (cell != expected || (rank == 1 && cell % (1 << SLICE_BITS) == 0))
      stretches[count++] = (Stretch){column, cell, 0};
    stretches[count - 1].length++;
    expected = cell + 1;
  }
  return count;
}

INLINE void move_stretch(Real *restrict in_tile, int64_t plane, Real *restrict in_grid,
                         int64_t length, int64_t parts, bool loads) {
  for (int64_t i = 0; i < length; i++) {
    UNROLL for (int64_t part = 0; part < parts; part++) {
      if (loads) {
        in_tile[part * plane + i] = in_grid[i * parts + part];
      } else {
        in_grid[i * parts + part] += in_tile[part * plane + i];
      }
    }
  }
}

// Loads the tile, or with `locks` adds it to the grid. It passes over cells beyond the grid's ends.
INLINE void move_tile(const PointGrid *grid, int rank, int64_t parts, Tile *tile, Real *cells,
                      GridLocks *locks) {
  Stretch stretches[TILE_SIDE(1)];
  int count = find_stretches(grid, rank, tile, stretches);
  GridLock *held = NULL;
  for (int row = 0; row < TILE_CELLS(rank) / TILE_SIDE(rank); row++) {
    int64_t z = rank > 2 ? cell_at(grid, 0, tile->corner[0] + row / TILE_SIDE(rank)) : 0;
    int64_t y =
        rank > 1 ? cell_at(grid, rank - 2, tile->corner[rank - 2] + row % TILE_SIDE(rank)) : 0;
    int64_t first = (z * grid->axes[1].length + y) * grid->axes[rank - 1].length;
    for (const Stretch *s = stretches; z >= 0 && y >= 0 && s < stretches + count; s++) {
      int64_t slice = rank > 2 ? z : rank > 1 ? y : s->cell >> SLICE_BITS;
      if (locks) held = trade_lock(held, &locks->of_slice[slice % GRID_LOCKS]);
      Real *in_tile = tile->cells + (int64_t)row * TILE_PITCH(rank) + s->column;
      if (parts == 1) {
        move_stretch(in_tile, 0, cells + first + s->cell, s->length, 1, !locks);
      } else {
        move_stretch(in_tile, TILE_PLANE(rank), cells + 2 * (first + s->cell), s->length, 2,
                     !locks);
      }
    }
  }
  trade_lock(held, NULL);
}
