#include "cpu/fft/real_fft.h"

#include <string.h>

static bool make_factors(Tables *tables, RealFft *fft) {
  int64_t count = fft->length / 4 + 1;
  void *factors = tables_allocate_complex(tables, count);
  Roots roots;
  if (!factors || !roots_open(&roots, fft->length, tables->error)) return false;
  for (int64_t k = 0; k < count; k++) {
    Element root = roots_at(&roots, k);
    element_store(factors, dtype_complex(fft->precision), k, (Element){root.im, -root.re});
  }
  roots_close(&roots);
  fft->factors = factors;
  return true;
}

bool real_fft_make(Tables *tables, int64_t rows, int64_t length, bool inverse, RealFft *fft) {
  *fft =
      (RealFft){.rows = rows, .length = length, .precision = tables->precision, .inverse = inverse};
  int64_t half = length / 2;
  bool even = length % 2 == 0;
  AxisShape shape = even ? (AxisShape){rows, half, 1, half, inverse ? half : half + 1}
                         : (AxisShape){rows, length, 1, length, length};
  if (!axis_fft_make(tables, shape, &fft->complex)) return false;
  fft->scratch = fft->complex.scratch;
  if (even) return make_factors(tables, fft);
  fft->scratch.shared += round_up(rows * length * dtype_bytes(dtype_complex(fft->precision)), 64);
  return true;
}

typedef struct {
  const RealFft *fft;
  const Team *team;
  const char *from;
  char *to;
  double scale;
} RowsJob;

// The range counts pairs of bins through all rows, so that one long row is shared out too.
static void untangle_range(const void *context, int thread, int64_t begin, int64_t end) {
  const RowsJob *job = context;
  const RealFft *fft = job->fft;
  int64_t half = fft->length / 2;
  int64_t pairs = half / 2 + 1;
  int64_t size = job->team->point_bytes;
  for (int64_t row = begin / pairs; row * pairs < end; row++) {
    job->team->kernels->untangle(job->to + row * (fft->inverse ? half : half + 1) * size,
                                 job->from + row * (half + 1) * size, fft->factors, half,
                                 max64(begin - row * pairs, 0), min64(end - row * pairs, pairs),
                                 fft->inverse, job->scale);
  }
}

static void run_even(const RealFft *fft, Team team, const char *from, char *to, double scale) {
  Finish finish = {fft->inverse, fft->inverse, 1};
  RowsJob job = {fft, &team, fft->inverse ? from : to, to, scale};
  if (!fft->inverse) axis_fft_run(&fft->complex, team, from, to, finish);
  workers_for(team.workers, fft->rows * (fft->length / 4 + 1), MIN_POINTS_PER_TASK, untangle_range,
              &job);
  if (fft->inverse) axis_fft_run(&fft->complex, team, to, to, finish);
}

static void widen_rows(const void *context, int thread, int64_t begin, int64_t end) {
  const RowsJob *job = context;
  DType real = job->fft->precision;
  DType complex = dtype_complex(real);
  int64_t length = job->fft->length;
  int64_t bins = length / 2 + 1;
  if (!job->fft->inverse) {
    for (int64_t i = begin * length; i < end * length; i++) {
      element_store(job->to, complex, i, element_load(job->from, real, i));
    }
    return;
  }
  for (int64_t row = begin; row < end; row++) {
    Element zero_bin = {element_load(job->from, complex, row * bins).re, 0};
    element_store(job->to, complex, row * length, zero_bin);
    for (int64_t k = 1; k < bins; k++) {
      Element bin = element_load(job->from, complex, row * bins + k);
      element_store(job->to, complex, row * length + k, bin);
      element_store(job->to, complex, (row + 1) * length - k, (Element){bin.re, -bin.im});
    }
  }
}

static void narrow_rows(const void *context, int thread, int64_t begin, int64_t end) {
  const RowsJob *job = context;
  DType real = job->fft->precision;
  int64_t length = job->fft->length;
  if (job->fft->inverse) {
    for (int64_t i = begin * length; i < end * length; i++) {
      element_store(job->to, real, i, element_load(job->from, dtype_complex(real), i));
    }
    return;
  }
  int64_t size = job->team->point_bytes;
  int64_t row_bytes = (length / 2 + 1) * size;
  for (int64_t row = begin; row < end; row++) {
    char *bins = job->to + row * row_bytes;
    memcpy(bins, job->from + row * length * size, (size_t)row_bytes);
    element_store(bins, real, 1, (Element){0, 0});  // the sum of reals is exactly real
  }
}

static void run_odd(const RealFft *fft, Team team, const char *from, char *to, double scale) {
  char *wide = team_take(&team, fft->rows * fft->length * team.point_bytes);
  int64_t grain = divide_up(MIN_POINTS_PER_TASK, fft->length);
  workers_for(team.workers, fft->rows, grain, widen_rows, &(RowsJob){fft, &team, from, wide, 1});
  axis_fft_run(&fft->complex, team, wide, wide, (Finish){fft->inverse, fft->inverse, scale});
  workers_for(team.workers, fft->rows, grain, narrow_rows, &(RowsJob){fft, &team, wide, to, 1});
}

void real_fft_run(const RealFft *fft, Team team, const char *from, char *to, double scale) {
  (fft->length % 2 == 0 ? run_even : run_odd)(fft, team, from, to, scale);
}
