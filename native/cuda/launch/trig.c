#include "cuda/launch/launch.h"

bool gpu_dct_pass(Backend *backend, const Makhoul *job, Error *error) {
  const bool combines = job->combines;
  CUfunction kernel = FIND_KERNEL(
      VARIANT_OF(job->rank, job->type - 2, 4 * (int)job->precision + 2 * combines + job->lays_rows),
      "%s%s_%s_%d_%d", combines ? "combine" : "shuffle", job->lays_rows ? "_tiles" : "",
      dtype_name(job->precision), job->rank, job->type);
  int64_t bytes = dtype_bytes(job->precision);
  if (job->lays_rows) {
    int64_t tiles = makhoul_tiles(job, combines);
    return launch_blocks(backend, kernel, tiles, (BlockShape){TRANSPOSE_THREADS(bytes), 1, 1, 0},
                         ARGUMENTS(job, &tiles), error);
  }
  int64_t rows = makhoul_rows(job, combines);
  int64_t columns = makhoul_columns(job, combines);
  int64_t count = rows * columns;
  return combines ? launch_threads(backend, kernel, count, ARGUMENTS(job, &columns, &count), error)
                  : launch_rows(backend, kernel, job, rows, columns, LOAD_DEPTH(bytes), error);
}

bool gpu_mirror(Backend *backend, const Mirror *job, Error *error) {
  return launch_rows(backend, FIND_KERNEL(job->precision, "mirror_%s", dtype_name(job->precision)),
                     job, job->lines, mirror_width(job), LOAD_DEPTH(dtype_bytes(job->precision)),
                     error);
}

bool gpu_dct_twiddles(Backend *backend, const Twiddles *twiddles, Error *error) {
  return launch_threads(backend, FIND_KERNEL(0, "fill_twiddles"), twiddles->count,
                        ARGUMENTS(twiddles), error);
}
