// Sorts points into bins, in no particular order. Both back ends compile this header.
#pragma once

#include "command/points/point_grid.h"

typedef struct {
  PointGrid grid;
  const void *coordinates[MAX_GRID_RANK];
  DType precision;
  SortedPoints points;
  int32_t *work;
} Sort;

static inline int64_t sort_work_bytes(const Sort *sort) {
  return (sort->points.count + max64(sort->points.count, sort->grid.bin_count + 1)) *
         (int64_t)sizeof(int32_t);
}

SHARED_HOT void make_record(const Sort *sort, int rank, int64_t point, double *record) {
  bool finite = true;
  UNROLL for (int a = 0; a < rank; a++) record[a] =
      element_load(sort->coordinates[a], dtype_real(sort->precision), point).re;
  UNROLL for (int a = 0; a < rank; a++) {
    finite &= fabs(record[a]) < INFINITY;
    record[a] = position_of(&sort->grid, &sort->grid.axes[a], finite ? record[a] : 0);
  }
  if (!finite) record[0] = NAN;
  record[rank] = (double)point;
}

static inline void sort_accesses(const Sort *sort, Accesses *list) {
  for (int a = 0; a < sort->grid.rank; a++)
    add_access(list, ACCESS_READ, sort->coordinates[a],
               sort->points.count * dtype_bytes(sort->precision));
  sorted_points_accesses(&sort->grid, &sort->points, ACCESS_WRITE, list);
  add_access(list, ACCESS_SCRATCH, sort->work, sort_work_bytes(sort));
}
