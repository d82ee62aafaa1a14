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
  void *values, *cells;
  int64_t members, value_step;  // the stack, and the values from one of its members to the next
  double scale;                 // of what is gathered
} Exchange;

// Where the points from `first` on leave its bin, or else `end`.
SHARED_HOT int64_t run_end(const Exchange *job, int rank, int64_t first, int64_t end) {
  int64_t bin = bin_of(&job->grid, rank, job->points.records + first * (rank + 1));
  return clamp64(job->points.bins[bin].end, first + 1, end);
}

static inline void exchange_accesses(const Exchange *job, Accesses *list) {
  int64_t size = dtype_bytes(job->dtype);
  int64_t value_bytes = ((job->members - 1) * job->value_step + job->points.count) * size;
  int64_t cell_bytes = job->members * grid_cells(&job->grid) * size;
  sorted_points_accesses(&job->grid, &job->points, ACCESS_READ, list);
  for (int a = 0; a < job->grid.rank; a++)
    add_access(list, ACCESS_READ, job->windows[a],
               job->grid.terms * dtype_bytes(dtype_real(job->dtype)) * WINDOW_ROW);
  add_access(list, ACCESS_READ, job->cells, cell_bytes);
  if (!job->gathers || value_bytes > job->members * job->points.count * size)
    add_access(list, ACCESS_READ, job->values, value_bytes);
  add_access(list, ACCESS_WRITE, job->gathers ? job->values : job->cells,
             job->gathers ? value_bytes : cell_bytes);
}
