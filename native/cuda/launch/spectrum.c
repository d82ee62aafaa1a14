#include "cuda/launch/launch.h"

bool gpu_scale(Backend *backend, const Scale *scale, Error *error) {
  static Kernel kernels[2];
  CUfunction kernel =
      find_kernel(&kernels[scale->precision], error, "scale_%s", dtype_name(scale->precision));
  return launch_threads(backend, kernel, scale->count, ARGUMENTS(scale), error);
}

bool gpu_hermitian(Backend *backend, const Hermitian *job, Error *error) {
  static Kernel kernels[2];
  CUfunction kernel =
      find_kernel(&kernels[job->precision], error, "make_hermitian_%s", dtype_name(job->precision));
  return launch_threads(backend, kernel, job->rows * hermitian_width(job), ARGUMENTS(job), error);
}
