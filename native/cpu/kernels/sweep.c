// Gathers lines into lanes, transforms them and scatters the bins.
#include "cpu/kernels/vector.h"

// The hardware does not prefetch across long strides.
#define PREFETCH_POINTS 8
#define PREFETCH_FROM_STEP_BYTES 1024

typedef struct {
  const Sweep *sweep;
  int64_t length;
  Real sign_in, scale_re, scale_im;
} Pass;

#define EXCHANGE_ALL(rows, size)                                            \
  UNROLL for (int row = 0; row < LANES; row++) {                            \
    if (!(row & (size))) EXCHANGE((rows)[row], (rows)[row | (size)], size); \
  }

INLINE void transpose(Vector *rows) {
  EXCHANGE_ALL(rows, 1)
#if LANES > 2
  EXCHANGE_ALL(rows, 2)
#endif
#if LANES > 4
  EXCHANGE_ALL(rows, 4)
#endif
#if LANES > 8
  EXCHANGE_ALL(rows, 8)
#endif
}

// Adding zero keeps a conjugated 0.0 from printing as -0.0.
INLINE Point bin(Pass pass, const Point *points, const int32_t *place, int64_t k) {
  Point value = points[place[k]];
  return (Point){value.re * pass.scale_re, value.im * pass.scale_im + 0};
}

// The slow way, for what does not fill a vector. Unused lanes are zeroed, since stale numbers could
// be denormal and slow.
static void gather_scalars(Pass pass, const Real *from, int64_t lines, int64_t first,
                           Point *points) {
  LineLayout layout = pass.sweep->from;
  if (lines < LANES) memset(points + first, 0, (size_t)(pass.length - first) * sizeof(Point));
  for (int lane = 0; lane < LANES; lane++) {
    if (lane_line(lane, LANES) >= lines) continue;
    const Real *line = from + 2 * layout.line_step * lane_line(lane, LANES);
    for (int64_t j = first; j < pass.length; j++) {
      points[j].re[lane] = line[2 * j * layout.point_step];
      points[j].im[lane] = line[2 * j * layout.point_step + 1] * pass.sign_in;
    }
  }
}

static void scatter_scalars(Pass pass, Real *to, int64_t lines, int64_t first,
                            const Point *points) {
  LineLayout layout = pass.sweep->to;
  const int32_t *place = pass.sweep->radices->place;
  for (int lane = 0; lane < LANES; lane++) {
    if (lane_line(lane, LANES) >= lines) continue;
    Real *line = to + 2 * layout.line_step * lane_line(lane, LANES);
    for (int64_t k = first; k < pass.length; k++) {
      line[2 * k * layout.point_step] = points[place[k]].re[lane] * pass.scale_re;
      line[2 * k * layout.point_step + 1] = points[place[k]].im[lane] * pass.scale_im + 0;
    }
  }
}

static void gather_rows(Pass pass, const Real *from, Point *points) {
  int64_t step = 2 * pass.sweep->from.line_step;
  int64_t j = 0;
  for (; j + PAIRS <= pass.length; j += PAIRS) {
    Vector rows[LANES];
    UNROLL for (int lane = 0; lane < LANES; lane++) {
      rows[lane] = load(from + lane_line(lane, LANES) * step + 2 * j);
    }
    transpose(rows);
    UNROLL for (int64_t i = 0; i < PAIRS; i++) {
      points[j + i] = (Point){rows[2 * i], rows[2 * i + 1] * pass.sign_in};
    }
  }
  if (j < pass.length) gather_scalars(pass, from, LANES, j, points);
}

static void scatter_rows(Pass pass, Real *to, const Point *points) {
  int64_t step = 2 * pass.sweep->to.line_step;
  const int32_t *place = pass.sweep->radices->place;
  int64_t k = 0;
  for (; k + PAIRS <= pass.length; k += PAIRS) {
    Vector rows[LANES];
    UNROLL for (int64_t i = 0; i < PAIRS; i++) {
      Point value = bin(pass, points, place, k + i);
      rows[2 * i] = value.re;
      rows[2 * i + 1] = value.im;
    }
    transpose(rows);
    UNROLL for (int lane = 0; lane < LANES; lane++) {
      store(to + lane_line(lane, LANES) * step + 2 * k, rows[lane]);
    }
  }
  if (k < pass.length) scatter_scalars(pass, to, LANES, k, points);
}

INLINE void prefetch_ahead(const Real *row, int64_t step, int64_t groups) {
  if (step * (int64_t)sizeof(Real) < PREFETCH_FROM_STEP_BYTES) return;
  const char *ahead = (const char *)(row + PREFETCH_POINTS * step);
  for (int64_t at = 0; at < groups * (int64_t)sizeof(Point); at += 64) {
    __builtin_prefetch(ahead + at);
  }
}

static void gather_columns(Pass pass, const Real *from, int64_t groups, Point *points) {
  int64_t step = 2 * pass.sweep->from.point_step;
  int64_t apart = sweep_group_points(pass.length);
  for (int64_t j = 0; j < pass.length; j++) {
    const Real *row = from + j * step;
    if (j + PREFETCH_POINTS < pass.length) prefetch_ahead(row, step, groups);
    for (int64_t group = 0; group < groups; group++) {
      Vector re = load(row + 2 * group * LANES);
      Vector im = load(row + 2 * group * LANES + LANES);
      EXCHANGE(re, im, 1);
      points[group * apart + j] = (Point){re, im * pass.sign_in};
    }
  }
}

static void scatter_columns(Pass pass, Real *to, int64_t groups, const Point *points) {
  int64_t step = 2 * pass.sweep->to.point_step;
  int64_t apart = sweep_group_points(pass.length);
  const int32_t *place = pass.sweep->radices->place;
  for (int64_t k = 0; k < pass.length; k++) {
    Real *row = to + k * step;
    if (k + PREFETCH_POINTS < pass.length) prefetch_ahead(row, step, groups);
    for (int64_t group = 0; group < groups; group++) {
      Point value = bin(pass, points + group * apart, place, k);
      EXCHANGE(value.re, value.im, 1);
      store(row + 2 * group * LANES, value.re);
      store(row + 2 * group * LANES + LANES, value.im);
    }
  }
}

static void apply_twiddles(Pass pass, int64_t group, Point *points) {
  const Point *by_lane = pass.sweep->lane_twiddles;
  const Real *by_group = (const Real *)pass.sweep->group_twiddles + 2 * group * pass.length;
  const int32_t *place = pass.sweep->radices->place;
  for (int64_t k = 1; k < pass.length; k++) {
    points[place[k]] = times(points[place[k]], times_scalar(by_lane[k], by_group + 2 * k));
  }
}

static void sweep_tile(Pass pass, const Real *from, Real *to, int64_t first, int64_t lines,
                       Point *scratch) {
  const Sweep *sweep = pass.sweep;
  int64_t full_groups = lines / LANES;
  bool columns_in = sweep->from.line_step == 1;
  bool columns_out = sweep->to.line_step == 1;
  from += 2 * first * sweep->from.line_step;
  to += 2 * first * sweep->to.line_step;
  if (columns_in && full_groups) gather_columns(pass, from, full_groups, scratch);
  for (int64_t group = 0; group * LANES < lines; group++) {
    Point *points = scratch + group * sweep_group_points(pass.length);
    const Real *group_from = from + 2 * group * LANES * sweep->from.line_step;
    Real *group_to = to + 2 * group * LANES * sweep->to.line_step;
    int64_t count = min64(LANES, lines - group * LANES);
    if (count < LANES || (!columns_in && sweep->from.point_step != 1)) {
      gather_scalars(pass, group_from, count, 0, points);
    } else if (!columns_in) {
      gather_rows(pass, group_from, points);
    }
    VARIANT(transform_points)(sweep->radices, points);
    if (sweep->lane_twiddles) apply_twiddles(pass, first / LANES + group, points);
    if (count < LANES || (!columns_out && sweep->to.point_step != 1)) {
      scatter_scalars(pass, group_to, count, 0, points);
    } else if (!columns_out) {
      scatter_rows(pass, group_to, points);
    }
  }
  if (columns_out && full_groups) scatter_columns(pass, to, full_groups, scratch);
}

void VARIANT(sweep)(const Sweep *sweep, const void *from, void *to, int64_t first, int64_t end,
                    void *scratch) {
  Finish finish = sweep->finish;
  Pass pass = {sweep, sweep->radices->length, finish.conjugate_in ? -1 : 1, (Real)finish.scale,
               (Real)(finish.conjugate_out ? -finish.scale : finish.scale)};
  int64_t tile = (int64_t)sweep->tile_groups * LANES;
  for (; first < end; first += tile) {
    sweep_tile(pass, from, to, first, min64(tile, end - first), scratch);
  }
}
