// Adds the values of sorted points to a stack of grids, in any order, or gathers them from it. Both
// back ends compile this header.
#pragma once

#include "command/points/point_grid.h"

typedef struct {
  PointGrid grid;
  SortedPoints points;
  bool gathers;
  DType dtype;
  const void *windows[MAX_GRID_RANK];  // in the precision of the data
  unsigned nonnegative_axes;           // whose weights are raised to 0 if they round below it
  void *values, *cells;
  int64_t members, value_step;  // the stack, and the values from one of its members to the next
  double scale;                 // of what is gathered
  void *crowds;                 // scratch of crowd_bytes, or NULL
} Exchange;

// Equal terms drift by a part in 10^6 when about twice this many are added in float.
#define MAX_FLOAT_TERMS 32
// A GPU sums the floats of a bin with more points than this in a tile of doubles. Such a bin holds
// a point whose number is a multiple of it, and that multiple names the tile.
#define CROWD 4096

SHARED bool spreads_floats(const Exchange *job) {
  return !job->gathers && dtype_real(job->dtype) == FLOAT32;
}

SHARED int64_t crowd_slots(const Exchange *job) {
  return job->points.count / CROWD + 2;
}

SHARED int64_t crowd_tile_scalars(const Exchange *job) {
  return (int64_t)TILE_CELLS(job->grid.rank) * dtype_parts(job->dtype);
}

// A BinRange for each slot, and then each member's tiles.
static inline int64_t crowd_bytes(const Exchange *job) {
  if (!spreads_floats(job) || job->points.count <= CROWD) return 0;
  return crowd_slots(job) * (1 + job->members * crowd_tile_scalars(job)) * dtype_bytes(FLOAT64);
}

SHARED_HOT BinRange bin_around(const Exchange *job, int rank, int64_t point) {
  return job->points.bins[bin_of(&job->grid, rank, job->points.records + point * (rank + 1))];
}

// Where the points from `first` on leave its bin, or else `end`.
SHARED_HOT int64_t run_end(const Exchange *job, int rank, int64_t first, int64_t end) {
  return clamp64(bin_around(job, rank, first).end, first + 1, end);
}

static inline void exchange_accesses(const Exchange *job, Accesses *list) {
  int64_t size = dtype_bytes(job->dtype);
  int64_t value_bytes = ((job->members - 1) * job->value_step + job->points.count) * size;
  int64_t cell_bytes = job->members * grid_cells(&job->grid) * size;
  sorted_points_accesses(&job->grid, &job->points, ACCESS_READ, list);
  for (int a = 0; a < job->grid.rank; a++)
    add_access(list, ACCESS_READ, job->windows[a],
               job->grid.terms * dtype_bytes(dtype_real(job->dtype)) * WINDOW_ROW);
  add_access(list, ACCESS_SCRATCH, job->crowds, crowd_bytes(job));
  add_access(list, ACCESS_READ, job->cells, cell_bytes);
  if (!job->gathers || value_bytes > job->members * job->points.count * size)
    add_access(list, ACCESS_READ, job->values, value_bytes);
  add_access(list, ACCESS_WRITE, job->gathers ? job->values : job->cells,
             job->gathers ? value_bytes : cell_bytes);
}
