#include "cuda/launch/launch.h"

static BlockShape block_of(const SweepTiling *tiling) {
  return (BlockShape){tiling->columns, tiling->pieces,
                      TILE_THREADS / (tiling->columns * tiling->pieces), 0};
}

bool gpu_cumsum(Backend *backend, const LineSweep *job, Error *error) {
  const SweepTiling tiling = tiling_of(job, CUMSUM_RUN_BYTES);
  const int64_t turns = cumsum_turns(&tiling);
  const int parts = (int)divide_up(tiling.tiles, turns);
  const int64_t blocks = tiling.groups * parts;
  const void **arguments = ARGUMENTS(job, &tiling.groups, &parts, &turns);
  CUfunction kernel = FIND_KERNEL(job->dtype, "cumsum_%s", dtype_name(job->dtype));
  if (parts == 1)
    return launch_blocks(backend, kernel, blocks, block_of(&tiling), arguments, error);
  return launch_blocks(backend, FIND_KERNEL(job->dtype, "cumsum_parts_%s", dtype_name(job->dtype)),
                       blocks, block_of(&tiling), arguments, error) &&
         launch_sequel(backend, kernel, blocks, block_of(&tiling), arguments, error);
}

static Tridiagonal reduced_systems(const LineSweep *whole) {
  Tridiagonal job = {reduced_sweep(whole), .rank = 2, .line_dims = {whole->outer, whole->inner}};
  const LineSweep *sweep = &job.sweep;
  for (int k = 0; k < BANDS; k++)
    job.bands[k] = (Band){(char *)whole->work + (k + 1) * sweep_bytes(sweep),
                          0,
                          sweep->inner,
                          {sweep->length * sweep->inner, 1}};
  job.sweep.work = (char *)whole->work + (BANDS + 1) * sweep_bytes(sweep);
  return job;
}

static bool launch_tiles(Backend *backend, const Tridiagonal *job, const SweepTiling *tiling,
                         bool reduces, Error *error) {
  const DType dtype = job->sweep.dtype;
  const int64_t tasks = tiling->groups * divide_up(job->sweep.length,
                                                   max64(tiling->pieces - reduces, 1) * PIECE_ROWS);
  return launch_blocks(backend, FIND_KERNEL(dtype, "tridiagonal_%s", dtype_name(dtype)), tasks,
                       block_of(tiling), ARGUMENTS(job, tiling, &reduces, &tasks), error);
}

bool gpu_tridiagonal(Backend *backend, const Tridiagonal *job, Error *error) {
  const SweepTiling tiling = tiling_of(&job->sweep, TRIDIAGONAL_RUN_BYTES);
  if (tiling.tiles > 1) {
    const Tridiagonal reduced = reduced_systems(&job->sweep);
    if (!launch_tiles(backend, job, &tiling, true, error) ||
        !gpu_tridiagonal(backend, &reduced, error))
      return false;
  }
  return launch_tiles(backend, job, &tiling, false, error);
}
