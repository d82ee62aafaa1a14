#include "cpu/fft/axis_fft.h"

#include <string.h>

#include "base/fast_size.h"

// A group of longer rows falls out of cache, and a row is better split on its own. Columns have no
// cheap alternative, so they are allowed more.
#define MAX_ROW_GROUP_BYTES (128 * KIB)
#define MAX_COLUMN_GROUP_BYTES (2 * MIB)
// One thread's share of the cache holds a line of this length.
#define MAX_PRIVATE_LINE 262144

static bool suits_lanes(AxisShape shape, int lanes, int64_t group_bytes) {
  if (!is_smooth(shape.length, MAX_RADIX)) return false;
  if (shape.length <= MAX_RADIX) return true;
  int64_t limit = shape.inner == 1 ? MAX_ROW_GROUP_BYTES : MAX_COLUMN_GROUP_BYTES;
  return 2 * max64(shape.outer, shape.inner) > lanes && shape.length * group_bytes <= limit;
}

static bool make_sweep(Tables *tables, AxisFft *fft, int64_t group_bytes) {
  AxisShape shape = fft->shape;
  int lanes = tables->kernels->lanes;
  const Radices *radices = radices_make(tables, shape.length);
  if (!radices) return false;
  if (shape.inner > 1 && (shape.inner >= lanes || shape.inner >= shape.outer)) {
    LineLayout columns = {1, shape.inner};
    fft->sweep = sweep_make(radices, columns, columns, group_bytes);
    fft->extent = (SweepExtent){shape.inner, shape.outer, shape.from_step, shape.to_step};
  } else {
    fft->sweep = sweep_make(radices, (LineLayout){shape.from_step, shape.inner},
                            (LineLayout){shape.to_step, shape.inner}, group_bytes);
    fft->extent = (SweepExtent){shape.outer, shape.inner, 1, 1};
  }
  fft->scratch.each = round_up(sweep_scratch_points(&fft->sweep, shape.length) * group_bytes, 64);
  return true;
}

bool axis_fft_make(Tables *tables, AxisShape shape, AxisFft *fft) {
  *fft = (AxisFft){.shape = shape};
  int lanes = tables->kernels->lanes;
  int64_t point_bytes = dtype_bytes(dtype_complex(tables->precision));
  if (suits_lanes(shape, lanes, lanes * point_bytes)) {
    return make_sweep(tables, fft, lanes * point_bytes);
  }
  fft->line = line_fft_make(tables, shape.length);
  if (!fft->line) return false;
  fft->line_scratch = line_fft_scratch(fft->line);
  if (shape.inner > 1) fft->line_scratch.shared += round_up(shape.length * point_bytes, 64);
  int64_t lines = shape.outer * shape.inner;
  fft->thread_per_line =
      lines > 1 && shape.length <= MAX_PRIVATE_LINE && shape.length / MIN_POINTS_PER_TASK <= lines;
  fft->scratch = fft->thread_per_line
                     ? (ScratchSize){0, fft->line_scratch.shared + fft->line_scratch.each}
                     : fft->line_scratch;
  return true;
}

static void copy_points(char *to, int64_t to_step, const char *from, int64_t from_step,
                        int64_t count, int64_t point_bytes) {
  for (int64_t i = 0; i < count; i++) {
    if (point_bytes == 16) {
      memcpy(to + i * to_step * 16, from + i * from_step * 16, 16);
    } else {
      memcpy(to + i * to_step * 8, from + i * from_step * 8, 8);
    }
  }
}

typedef struct {
  const AxisFft *fft;
  Team team;
  const char *from;
  char *to;
  Finish finish;
} LinesJob;

static void run_lines(const void *context, int thread, int64_t begin, int64_t end) {
  const LinesJob *job = context;
  const AxisFft *fft = job->fft;
  AxisShape shape = fft->shape;
  Team team = fft->thread_per_line ? team_member(&job->team, thread, fft->line_scratch) : job->team;
  int64_t size = team.point_bytes;
  char *packed = shape.inner > 1 ? team_take(&team, shape.length * size) : NULL;
  for (int64_t line = begin; line < end; line++) {
    int64_t outer = line / shape.inner;
    const char *from = job->from + (outer * shape.from_step + line % shape.inner) * size;
    char *to = job->to + (outer * shape.to_step + line % shape.inner) * size;
    if (packed) {
      copy_points(packed, 1, from, shape.inner, shape.length, size);
      line_fft_run(fft->line, team, packed, packed, job->finish);
      copy_points(to, shape.inner, packed, 1, shape.length, size);
    } else {
      line_fft_run(fft->line, team, from, to, job->finish);
    }
  }
}

void axis_fft_run(const AxisFft *fft, Team team, const char *from, char *to, Finish finish) {
  if (!fft->line) {
    Sweep sweep = fft->sweep;
    sweep.finish = finish;
    team_sweep(&team, &sweep, fft->extent, from, to);
    return;
  }
  if (fft->shape.outer == 1 && fft->shape.inner == 1) {
    line_fft_run(fft->line, team, from, to, finish);
    return;
  }
  LinesJob job = {fft, team, from, to, finish};
  workers_for(fft->thread_per_line ? team.workers : NULL, fft->shape.outer * fft->shape.inner,
              divide_up(MIN_POINTS_PER_TASK, fft->shape.length), run_lines, &job);
}
