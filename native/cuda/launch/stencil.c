#include "cuda/launch/launch.h"

bool gpu_stencil(Backend *backend, const Stencil *stencil, Error *error) {
  enum { NARROW, WIDE, ONE_ROW };
  static const char *const names[] = {"narrow", "wide", "one_row"};
  static Kernel kernels[3][4];
  int64_t length = stencil->out_lengths[2];
  int form = length <= 3 * (int64_t)NARROW_LANES * STENCIL_RUN                 ? NARROW
             : stencil_volume(stencil->tap_lengths) == stencil->tap_lengths[2] ? ONE_ROW
                                                                               : WIDE;
  RowSplit split =
      split_rows(stencil_rows(stencil), length, form == NARROW ? NARROW_LANES : WARP, STENCIL_RUN);
  CUfunction kernel = find_kernel(&kernels[form][stencil->dtype], error, "sum_taps_%s_%s",
                                  names[form], dtype_name(stencil->dtype));
  return launch_threads(backend, kernel, split_threads(&split), ARGUMENTS(stencil, &split), error);
}

bool gpu_fold(Backend *backend, const Fold *fold, Error *error) {
  static Kernel kernel;
  int64_t count = fold->batch * stencil_volume(fold->out_lengths);
  return launch_threads(backend, find_kernel(&kernel, error, "fold_elements"), count,
                        ARGUMENTS(fold, &count), error);
}
