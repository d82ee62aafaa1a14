// Each task takes a few neighbouring lines row by row, so that their chains of arithmetic overlap.
#include "base/element.h"
#include "cpu/cpu_commands.h"

#define MOST_LINES 256
// Where lines lie far apart, more would evict each other from the cache.
#define FEW_LINES 4

static int64_t lines_at_once(const LineSweep *sweep) {
  return sweep->inner >= FEW_LINES ? min64(sweep->inner, MOST_LINES) : FEW_LINES;
}

static void share_lines(Workers *workers, const LineSweep *sweep, RangeTask task, const void *job) {
  const int64_t lines = lines_at_once(sweep);
  workers_for(workers, sweep_lines(sweep), lines * divide_up(GRAIN, lines * sweep->length), task,
              job);
}

SHARED_HOT void add_up(LineSweep job, DType dtype, int64_t first, int64_t count) {
  int64_t starts[MOST_LINES];
  double totals[MOST_LINES];
  for (int64_t i = 0; i < count; i++) starts[i] = line_start(&job, first + i);
  for (int64_t i = 0; i < count; i++) totals[i] = 0;
  for (int64_t row = 0; row < job.length * job.inner; row += job.inner) {
    for (int64_t i = 0; i < count; i++) {
      totals[i] += element_load(job.in, dtype, starts[i] + row).re;
      element_store(job.out, dtype, starts[i] + row, (Element){totals[i], 0});
    }
  }
}

static void add_up_lines(const void *context, int thread, int64_t begin, int64_t end) {
  const LineSweep *job = context;
  for (int64_t count; (count = min64(lines_at_once(job), end - begin)) > 0; begin += count)
    job->dtype == FLOAT32 ? add_up(*job, FLOAT32, begin, count)
                          : add_up(*job, FLOAT64, begin, count);
}

void cpu_cumsum(Workers *workers, const LineSweep *job) {
  share_lines(workers, job, add_up_lines, job);
}

SHARED_HOT Element product(DType dtype, Element a, Element b) {
  return dtype_is_complex(dtype) ? element_times(a, b) : (Element){a.re * b.re, 0};
}

SHARED_HOT Element less_product(DType dtype, Element from, Element a, Element b) {
  Element taken = product(dtype, a, b);
  return (Element){from.re - taken.re, from.im - taken.im};
}

// Thomas's algorithm. The work area keeps each row's element above the diagonal, over its pivot.
SHARED_HOT void solve(const Tridiagonal *job, DType dtype, int64_t first, int64_t count) {
  const LineSweep sweep = job->sweep;
  const Element zero = {0, 0};
  int64_t starts[MOST_LINES];
  int64_t band_starts[MOST_LINES][BANDS];
  for (int64_t i = 0; i < count; i++) {
    starts[i] = line_start(&sweep, first + i);
    find_band_starts(job, first + i, band_starts[i]);
  }
  for (int64_t row = 0; row < sweep.length; row++) {
    for (int64_t i = 0; i < count; i++) {
      const int64_t at = starts[i] + row * sweep.inner;
      Element given[BANDS];
      UNROLL for (int k = 0; k < BANDS; k++) given[k] =
          element_load(job->bands[k].data, dtype, band_starts[i][k] + row * job->bands[k].row_step);
      const Element below = row ? given[BELOW] : zero;
      Element pivot = less_product(dtype, given[DIAGONAL], below,
                                   row ? element_load(sweep.work, dtype, at - sweep.inner) : zero);
      Element side = less_product(dtype, element_load(sweep.in, dtype, at), below,
                                  row ? element_load(sweep.out, dtype, at - sweep.inner) : zero);
      Element inverse =
          dtype_is_complex(dtype) ? element_inverse(pivot) : (Element){1 / pivot.re, 0};
      element_store(sweep.work, dtype, at, product(dtype, given[ABOVE], inverse));
      element_store(sweep.out, dtype, at, product(dtype, side, inverse));
    }
  }
  for (int64_t row = sweep.length - 2; row >= 0; row--) {
    for (int64_t i = 0; i < count; i++) {
      const int64_t at = starts[i] + row * sweep.inner;
      element_store(sweep.out, dtype, at,
                    less_product(dtype, element_load(sweep.out, dtype, at),
                                 element_load(sweep.work, dtype, at),
                                 element_load(sweep.out, dtype, at + sweep.inner)));
    }
  }
}

static void solve_lines(const void *context, int thread, int64_t begin, int64_t end) {
  const Tridiagonal *job = context;
  const DType dtype = job->sweep.dtype;
  for (int64_t count; (count = min64(lines_at_once(&job->sweep), end - begin)) > 0;
       begin += count) {
    if (dtype == FLOAT32) solve(job, FLOAT32, begin, count);
    if (dtype == FLOAT64) solve(job, FLOAT64, begin, count);
    if (dtype == COMPLEX64) solve(job, COMPLEX64, begin, count);
    if (dtype == COMPLEX128) solve(job, COMPLEX128, begin, count);
  }
}

void cpu_tridiagonal(Workers *workers, const Tridiagonal *job) {
  share_lines(workers, &job->sweep, solve_lines, job);
}
