// Spreads points onto a tile, or gathers them from it, a row of cells at a time.
#include "cpu/kernels/tile.h"

#define MAX_VECTORS (WINDOW_ROW / LANES)
// Values lie in the user's order, so they are asked for this many points ahead.
#define LOOK_AHEAD 16

// The constants of a loop over points.
typedef struct {
  int rank, width, terms;
  int64_t parts;
  int64_t vectors;      // to a row of weights
  LaneIndices in_last;  // the last vector's lanes within the window: 0 times infinity is not 0
} Reach;

typedef struct {
  Real *first;  // in the tile
  Vector weights[MAX_GRID_RANK][MAX_VECTORS];
} Footprint;

INLINE void find_footprint(const Exchange *job, Reach reach, const double *record, Tile *tile,
                           Footprint *footprint) {
  int64_t offset = 0;
  UNROLL for (int a = 0; a < reach.rank; a++) {
    double position = record[a] - tile->corner[a];
    // Another thread can change a direct buffer while its points are sorted.
    if (!(position >= 0 && position < TILE_SIDE(reach.rank) - reach.width + 1)) position = 0;
    int whole = (int)position;
    offset =
        offset * (a == reach.rank - 1 ? TILE_PITCH(reach.rank) : TILE_SIDE(reach.rank)) + whole;
    Real t = (Real)(2 * (position - whole) - 1);
    for (int64_t v = 0; v < reach.vectors; v++) {
      const Real *coefficients = (const Real *)job->windows[a] + v * LANES;
      Vector weights = load(coefficients);
      for (int64_t term = 1; term < reach.terms; term++)
        weights = weights * t + load(coefficients + term * WINDOW_ROW);
      if ((job->nonnegative_axes >> a) & 1)
        weights = (Vector)((LaneIndices)weights & (weights > 0));
      footprint->weights[a][v] = weights;
    }
  }
  footprint->first = tile->cells + offset;
}

INLINE Vector within_window(Reach reach, int64_t v, Vector values) {
  return v == reach.vectors - 1 ? (Vector)((LaneIndices)values & reach.in_last) : values;
}

// Along the axes before the last, of which there may be fewer than two.
INLINE int64_t depth_of(Reach reach, int from_end) {
  return reach.rank > from_end ? reach.width : 1;
}

INLINE Real weight_of(Reach reach, const Footprint *footprint, int from_end, int64_t cell) {
  return reach.rank > from_end ? ((const Real *)footprint->weights[reach.rank - 1 - from_end])[cell]
                               : 1;
}

INLINE Real *row_of(Reach reach, const Footprint *footprint, int64_t part, int64_t z, int64_t y) {
  return footprint->first + part * TILE_PLANE(reach.rank) +
         (z * TILE_SIDE(reach.rank) + y) * TILE_PITCH(reach.rank);
}

INLINE void spread_part(Reach reach, const Footprint *footprint, int64_t part, Real value) {
  for (int64_t v = 0; v < reach.vectors; v++) {
    for (int64_t z = 0; z < depth_of(reach, 2); z++) {
      Vector along = within_window(
          reach, v,
          footprint->weights[reach.rank - 1][v] * (value * weight_of(reach, footprint, 2, z)));
      for (int64_t y = 0; y < depth_of(reach, 1); y++) {
        Real *cells = row_of(reach, footprint, part, z, y) + v * LANES;
        store(cells, load(cells) + along * weight_of(reach, footprint, 1, y));
      }
    }
  }
}

INLINE Real gather_part(Reach reach, const Footprint *footprint, int64_t part) {
  Vector total = {0};
  for (int64_t v = 0; v < reach.vectors; v++) {
    Vector block = {0};
    for (int64_t z = 0; z < depth_of(reach, 2); z++) {
      Vector plane = {0};
      for (int64_t y = 0; y < depth_of(reach, 1); y++)
        plane += load(row_of(reach, footprint, part, z, y) + v * LANES) *
                 weight_of(reach, footprint, 1, y);
      block += plane * weight_of(reach, footprint, 2, z);
    }
    total += within_window(reach, v, block * footprint->weights[reach.rank - 1][v]);
  }
  UNROLL for (int half = LANES / 2; half > 0; half /= 2) {
    UNROLL for (int lane = 0; lane < half; lane++) total[lane] += total[lane + half];
  }
  return total[0];
}

// Before a cell has taken many terms in float, its sum moves to the tile's carry.
INLINE void carry_if_crowded(Reach reach, const Footprint *footprint, Tile *tile) {
  if (++tile->hits[footprint->first - tile->cells] < MAX_FLOAT_TERMS) return;
  tile->hits[footprint->first - tile->cells] = 0;
  if (!tile->has_carry)
    memset(tile->carry, 0, (size_t)(reach.parts * TILE_PLANE(reach.rank)) * sizeof(double));
  tile->has_carry = true;
  for (int64_t part = 0; part < reach.parts; part++) {
    for (int64_t row = 0; row < depth_of(reach, 2) * depth_of(reach, 1); row++) {
      Real *cells = row_of(reach, footprint, part, row / reach.width, row % reach.width);
      for (int x = 0; x < reach.width; x++) tile->carry[cells - tile->cells + x] += cells[x];
      memset(cells, 0, (size_t)reach.width * sizeof(Real));
    }
  }
}

INLINE Real *value_of(const Exchange *job, Reach reach, Real *values, int64_t point) {
  return values + (int64_t)job->points.records[point * (reach.rank + 1) + reach.rank] * reach.parts;
}

INLINE void exchange_run(const Exchange *job, Reach reach, Tile *tile, Real *values, int64_t first,
                         int64_t end) {
  bool counts_hits =
      sizeof(Real) < sizeof(double) && !job->gathers && end - first > MAX_FLOAT_TERMS;
  if (counts_hits) memset(tile->hits, 0, (size_t)TILE_PLANE(reach.rank));
  tile->has_carry = false;
  for (int64_t point = first; point < end; point++) {
    __builtin_prefetch(
        value_of(job, reach, values, min64(point + LOOK_AHEAD, job->points.count - 1)));
    Footprint footprint;
    find_footprint(job, reach, job->points.records + point * (reach.rank + 1), tile, &footprint);
    Real *value = value_of(job, reach, values, point);
    for (int64_t part = 0; part < reach.parts; part++) {
      if (job->gathers) {
        value[part] = gather_part(reach, &footprint, part) * (Real)job->scale;
      } else {
        spread_part(reach, &footprint, part, value[part]);
      }
    }
    if (counts_hits) carry_if_crowded(reach, &footprint, tile);
  }
  for (int64_t i = 0; tile->has_carry && i < reach.parts * TILE_PLANE(reach.rank); i++)
    tile->cells[i] = (Real)(tile->cells[i] + tile->carry[i]);
}

INLINE void exchange_runs(const Exchange *job, Reach reach, Tile *tile, int64_t member,
                          int64_t first, int64_t end, GridLocks *locks) {
  Real *values = (Real *)job->values + member * job->value_step * reach.parts;
  Real *cells = (Real *)job->cells + member * grid_cells(&job->grid) * reach.parts;
  for (int64_t stop; first < end; first = stop) {
    stop = run_end(job, reach.rank, first, end);
    const double *record = job->points.records + first * (reach.rank + 1);
    if (isnan(record[0])) {
      for (int64_t i = first * reach.parts; job->gathers && i < stop * reach.parts; i++)
        value_of(job, reach, values, i / reach.parts)[i % reach.parts] = NAN;
      continue;
    }
    for (int a = 0; a < reach.rank; a++) tile->corner[a] = bin_corner(&job->grid, record[a]);
    memset(tile->cells, 0, (size_t)(reach.parts * TILE_PLANE(reach.rank)) * sizeof(Real));
    if (job->gathers) move_tile(&job->grid, reach.rank, reach.parts, tile, cells, NULL);
    if (reach.vectors == 1) {
      Reach narrow = reach;
      narrow.vectors = 1;
      exchange_run(job, narrow, tile, values, first, stop);
    } else {
      exchange_run(job, reach, tile, values, first, stop);
    }
    if (!job->gathers) move_tile(&job->grid, reach.rank, reach.parts, tile, cells, locks);
  }
}

void VARIANT(exchange)(const Exchange *shared, int64_t member, int64_t begin, int64_t end,
                       GridLocks *locks) {
  const Exchange job = *shared;  // a private copy cannot alias the output
  Reach reach = {.width = job.grid.width,
                 .terms = job.grid.terms,
                 .parts = dtype_parts(job.dtype),
                 .vectors = divide_up(job.grid.width, LANES)};
  for (int lane = 0; lane < LANES; lane++)
    reach.in_last[lane] = -((reach.vectors - 1) * LANES + lane < reach.width);
  Tile tile;
  UNROLL for (int rank = 1; rank <= MAX_GRID_RANK; rank++) {
    reach.rank = rank;
    if (rank == job.grid.rank) exchange_runs(&job, reach, &tile, member, begin, end, locks);
  }
}
