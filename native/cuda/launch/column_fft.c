#include "cuda/launch/launch.h"

// Each block first works out the roots of unity, so it should have several turns.
#define THREADS_PER_MULTIPROCESSOR 8192

static void list_passes(ColumnFft *job, int max_radix) {
  static const int radices[] = {16, 9, 8, 7, 5, 4, 3, 2};
  int gap = job->length;
  for (const int *radix = radices; gap > 1;) {
    if (*radix > max_radix || gap % *radix != 0) {
      radix++;
      continue;
    }
    gap /= *radix;
    job->passes[job->pass_count++] = (ColumnPass){*radix, gap, divisor_of(gap)};
  }
}

bool gpu_column_fft(Backend *backend, const FftRun *run, Error *error) {
  const FftPass *pass = run->pass;
  ColumnFft job = {.in = run->in,
                   .out = run->out,
                   .columns = pass->outer * pass->inner,
                   .inner = pass->inner,
                   .scale = run->scale,
                   .inverse = run->inverse,
                   .real = pass->kind != COMPLEX_TO_COMPLEX,
                   .length = (int)pass->lengths[0]};
  list_passes(&job, MAX_COLUMN_RADIX(dtype_bytes(pass->precision)));
  const Gpu *gpu = (const Gpu *)backend;
  int64_t size = dtype_bytes(dtype_complex(pass->precision));
  // Columns fill a cache line if they fit. Short ones go many at a time, to keep the threads busy.
  int64_t width = power_of_two_from(
      max64(LINE_BYTES / size, (int64_t)BLOCK_THREADS * job.passes[0].radix / job.length),
      BLOCK_THREADS);
  while (width * size > (int64_t)2 * SECTOR_BYTES &&
         (width + 1) * size * job.length > gpu->shared_bytes / 4)
    width /= 2;
  while ((width + 1) * size * job.length > gpu->shared_bytes) width /= 2;
  job.column_bits = __builtin_ctzll((uint64_t)width);
  BlockShape shape = {BLOCK_THREADS, 1, 1, (int)((width + 1) * size * job.length)};
  while (shape.x < MAX_COLUMN_THREADS &&
         gpu->shared_bytes / shape.shared_bytes * shape.x < MAX_COLUMN_THREADS)
    shape.x *= 2;
  int64_t blocks = min64(divide_up(job.columns, width),
                         (int64_t)gpu->multiprocessors * (THREADS_PER_MULTIPROCESSOR / shape.x));
  CUfunction kernel =
      FIND_KERNEL(VARIANT_OF(job.real, pass->precision, 0), "transform_%s_columns_%s",
                  job.real ? "real" : "complex", dtype_name(pass->precision));
  return launch_blocks(backend, kernel, blocks, shape, ARGUMENTS(&job), error);
}
