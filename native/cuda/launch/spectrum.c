#include "cuda/launch/launch.h"

bool gpu_scale(Backend *backend, DType precision, void *complex, int64_t count, double scale,
               Error *error) {
  static Kernel kernels[2];
  return launch_threads(backend,
                        find_kernel(&kernels[precision], error, "scale_%s", dtype_name(precision)),
                        count, ARGUMENTS(&complex, &count, &scale), error);
}

bool gpu_make_hermitian(Backend *backend, const FftPass *pass, const void *from, void *to,
                        double scale, Error *error) {
  static Kernel kernels[2];
  int64_t length = pass->lengths[pass->rank - 1];
  HalfSpectra shape = {.rows = pass->outer * pass_points(pass) / length,
                       .planes = pass->rank > 2 ? pass->lengths[pass->rank - 3] : 1,
                       .plane_rows = pass->rank > 1 ? pass->lengths[pass->rank - 2] : 1,
                       .bins = length / 2 + 1,
                       .nyquist = length % 2 ? 0 : length / 2,
                       .edges_only = from == to && scale == 1};
  CUfunction kernel = find_kernel(&kernels[pass->precision], error, "make_hermitian_%s",
                                  dtype_name(pass->precision));
  return launch_threads(backend, kernel, shape.rows * (shape.edges_only ? 2 : shape.bins),
                        ARGUMENTS(&shape, &from, &to, &scale), error);
}
