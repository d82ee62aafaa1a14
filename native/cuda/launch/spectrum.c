#include "cuda/launch/launch.h"

bool gpu_scale(Backend *backend, const Scale *scale, Error *error) {
  CUfunction kernel = FIND_KERNEL(scale->precision, "scale_%s", dtype_name(scale->precision));
  return launch_threads(backend, kernel, scale->count, ARGUMENTS(scale), error);
}

bool gpu_hermitian(Backend *backend, const Hermitian *job, Error *error) {
  CUfunction kernel = FIND_KERNEL(job->precision, "make_hermitian_%s", dtype_name(job->precision));
  return launch_threads(backend, kernel, job->rows * hermitian_width(job), ARGUMENTS(job), error);
}
