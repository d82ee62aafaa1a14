#include "cpu/fft/line_fft.h"

#include <stdlib.h>
#include <string.h>

#include "base/fast_size.h"
#include "os/memory.h"

struct LineFft {
  int64_t length;
  ScratchSize scratch;
  // Four-step: columns of the input become rows, whose columns then give the output.
  Sweep first, second;
  // Bluestein
  const LineFft *convolution;
  const char *chirp, *chirp_spectrum;
};

static int64_t point_bytes(const Tables *tables) {
  return dtype_bytes(dtype_complex(tables->precision));
}

// The split that wastes the fewest lanes, and among near equals the squarest.
static int64_t choose_first_length(int64_t length, int64_t lanes) {
  int64_t best = 1;
  double least = 0;
  for (int64_t a = 1; a * a <= length; a++) {
    if (length % a != 0) continue;
    int64_t b = length / a;
    double filled = (double)(a * round_up(b, lanes) + b * round_up(a, lanes)) / (double)length;
    double cost =
        filled + (a % lanes ? 0.05 : 0) + (b % lanes ? 0.05 : 0) + 0.01 * (double)b / (double)a;
    if (a == 1 || cost < least) {
      best = b;
      least = cost;
    }
  }
  return best;
}

static bool make_twiddles(Tables *tables, LineFft *fft, int64_t bins, int64_t lines) {
  int lanes = tables->kernels->lanes;
  int64_t groups = divide_up(lines, lanes);
  void *by_lane = tables_allocate_complex(tables, bins * lanes);
  void *by_group = tables_allocate_complex(tables, bins * groups);
  Roots roots;
  if (!by_lane || !by_group || !roots_open(&roots, fft->length, tables->error)) return false;
  for (int64_t k = 0; k < bins; k++) {
    for (int lane = 0; lane < lanes; lane++) {
      Element root = roots_at(&roots, k * lane_line(lane, lanes) % fft->length);
      element_store(by_lane, tables->precision, 2 * k * lanes + lane, root);
      element_store(by_lane, tables->precision, (2 * k + 1) * lanes + lane, (Element){root.im, 0});
    }
  }
  for (int64_t group = 0; group < groups; group++) {
    for (int64_t k = 0; k < bins; k++) {
      element_store(by_group, dtype_complex(tables->precision), group * bins + k,
                    roots_at(&roots, k * group * lanes));
    }
  }
  roots_close(&roots);
  fft->first.lane_twiddles = by_lane;
  fft->first.group_twiddles = by_group;
  return true;
}

static bool make_four_step(Tables *tables, LineFft *fft) {
  int lanes = tables->kernels->lanes;
  int64_t rows = choose_first_length(fft->length, lanes);
  int64_t columns = fft->length / rows;
  const Radices *first = radices_make(tables, rows);
  const Radices *second = rows == columns ? first : radices_make(tables, columns);
  if (!first || !second) return false;
  int64_t group_bytes = lanes * point_bytes(tables);
  fft->first = sweep_make(first, (LineLayout){1, columns}, (LineLayout){rows, 1}, group_bytes);
  fft->second = sweep_make(second, (LineLayout){1, rows}, (LineLayout){1, rows}, group_bytes);
  fft->scratch.shared = round_up(fft->length * point_bytes(tables), 64);
  int64_t points =
      max64(sweep_scratch_points(&fft->first, rows), sweep_scratch_points(&fft->second, columns));
  fft->scratch.each = round_up(points * group_bytes, 64);
  return make_twiddles(tables, fft, rows, columns);
}

static void run_four_step(const LineFft *fft, Team team, const char *from, char *to,
                          Finish finish) {
  Sweep first = fft->first;
  Sweep second = fft->second;
  first.finish = (Finish){finish.conjugate_in, false, 1};
  second.finish = (Finish){false, finish.conjugate_out, finish.scale};
  char *between = from == to ? team.shared : to;
  team_sweep(&team, &first, (SweepExtent){first.from.point_step, 1, 0, 0}, from, between);
  team_sweep(&team, &second, (SweepExtent){second.from.point_step, 1, 0, 0}, between, to);
}

static bool fill_chirp(Tables *tables, int64_t length, int64_t padded, char *chirp, char *kernel) {
  DType complex = dtype_complex(tables->precision);
  Roots roots;
  if (!roots_open(&roots, 2 * length, tables->error)) return false;
  memset(kernel, 0, (size_t)(padded * point_bytes(tables)));
  for (int64_t j = 0, square = 0; j < length; j++) {
    Element root = roots_at(&roots, square);
    element_store(chirp, complex, j, root);
    element_store(kernel, complex, j, (Element){root.re, -root.im});
    element_store(kernel, complex, (padded - j) % padded, (Element){root.re, -root.im});
    square = (square + 2 * j + 1) % (2 * length);
  }
  roots_close(&roots);
  return true;
}

static bool make_bluestein(Tables *tables, LineFft *fft) {
  // A multiple of lanes^2 splits with no lane to spare.
  int64_t unit = (int64_t)tables->kernels->lanes * tables->kernels->lanes;
  int64_t padded = unit * next_fast_size(divide_up(2 * fft->length - 1, unit));
  const LineFft *convolution = line_fft_make(tables, padded);
  char *chirp = tables_allocate_complex(tables, fft->length);
  char *spectrum = tables_allocate_complex(tables, padded);
  if (!convolution || !chirp || !spectrum ||
      !fill_chirp(tables, fft->length, padded, chirp, spectrum)) {
    return false;
  }
  ScratchSize size = convolution->scratch;
  char *scratch = allocate_aligned(size.shared + size.each, tables->error);
  if (!scratch) return false;
  Team alone = {.kernels = tables->kernels, .point_bytes = point_bytes(tables)};
  run_four_step(convolution, team_with_scratch(alone, scratch, size), spectrum, spectrum,
                (Finish){false, false, 1 / (double)padded});
  free_aligned(scratch);
  fft->convolution = convolution;
  fft->chirp = chirp;
  fft->chirp_spectrum = spectrum;
  fft->scratch = (ScratchSize){2 * size.shared, size.each};
  return true;
}

static void run_bluestein(const LineFft *fft, Team team, const char *from, char *to,
                          Finish finish) {
  int64_t padded = fft->convolution->length;
  char *signal = team_take(&team, padded * team.point_bytes);
  char *spectrum = team.shared;
  Finish plain = {false, false, 1};
  team_multiply(&team, signal, from, fft->chirp, fft->length,
                (Finish){finish.conjugate_in, false, 1});
  memset(signal + fft->length * team.point_bytes, 0,
         (size_t)((padded - fft->length) * team.point_bytes));
  run_four_step(fft->convolution, team, signal, spectrum, plain);
  team_multiply(&team, spectrum, spectrum, fft->chirp_spectrum, padded, plain);
  run_four_step(fft->convolution, team, spectrum, signal, (Finish){true, true, 1});
  finish.conjugate_in = false;
  team_multiply(&team, to, signal, fft->chirp, fft->length, finish);
}

const LineFft *line_fft_make(Tables *tables, int64_t length) {
  LineFft *fft = tables_allocate(tables, sizeof *fft);
  if (!fft) return NULL;
  *fft = (LineFft){.length = length};
  return (is_smooth(length, MAX_RADIX) ? make_four_step : make_bluestein)(tables, fft) ? fft : NULL;
}

ScratchSize line_fft_scratch(const LineFft *fft) {
  return fft->scratch;
}

void line_fft_run(const LineFft *fft, Team team, const char *from, char *to, Finish finish) {
  (fft->convolution ? run_bluestein : run_four_step)(fft, team, from, to, finish);
}
