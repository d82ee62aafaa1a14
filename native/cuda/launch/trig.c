#include "cuda/launch/launch.h"

// By precision, rank and type.
typedef Kernel MakhoulKernels[2][MAX_TRIG_AXES][3];

static CUfunction find_for(MakhoulKernels kernels, const char *name, const Makhoul *job,
                           Error *error) {
  return find_kernel(&kernels[job->precision][job->rank - 1][job->type - 2], error, "%s_%s_%d_%d",
                     name, dtype_name(job->precision), job->rank, job->type);
}

static bool pass_in_tiles(Backend *backend, const Makhoul *job, bool orbits, Error *error) {
  static MakhoulKernels kernels[2];
  int64_t tiles = makhoul_tiles(job, orbits);
  return launch_blocks(
      backend, find_for(kernels[orbits], orbits ? "orbit_tiles" : "shuffle_tiles", job, error),
      tiles, (BlockShape){TRANSPOSE_THREADS(dtype_bytes(job->precision)), 1, 1, 0},
      ARGUMENTS(job, &tiles), error);
}

bool gpu_shuffle(Backend *backend, const Shuffle *job, Error *error) {
  static MakhoulKernels kernels;
  if (job->lays_rows) return pass_in_tiles(backend, job, false, error);
  return launch_rows(backend, find_for(kernels, "shuffle", job, error), job,
                     makhoul_rows(job, false), makhoul_columns(job, false),
                     LOAD_DEPTH(dtype_bytes(job->precision)), error);
}

bool gpu_orbit(Backend *backend, const Orbit *job, Error *error) {
  static MakhoulKernels kernels;
  if (job->lays_rows) return pass_in_tiles(backend, job, true, error);
  int64_t columns = makhoul_columns(job, true);
  int64_t count = makhoul_rows(job, true) * columns;
  return launch_threads(backend, find_for(kernels, "orbit", job, error), count,
                        ARGUMENTS(job, &columns, &count), error);
}

bool gpu_mirror(Backend *backend, const Mirror *job, Error *error) {
  static Kernel kernels[2];
  return launch_rows(
      backend,
      find_kernel(&kernels[job->precision], error, "mirror_%s", dtype_name(job->precision)), job,
      job->lines, mirror_width(job), LOAD_DEPTH(dtype_bytes(job->precision)), error);
}

bool gpu_turns(Backend *backend, const Turns *turns, Error *error) {
  static Kernel kernel;
  return launch_threads(backend, find_kernel(&kernel, error, "fill_turns"), turns->count,
                        ARGUMENTS(turns), error);
}
