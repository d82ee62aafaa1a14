// The transform that a back end is asked for. Both back ends compile this header.
#pragma once

#include "command/access.h"

#define MAX_PASS_RANK 3

typedef enum { COMPLEX_TO_COMPLEX, REAL_TO_COMPLEX, COMPLEX_TO_REAL } FftKind;

// Transforms the middle of a dense array [outer][lengths...][inner]. Every length is at least 2.
// A real pass has inner = 1 unless the back end has `columns_may_be_real`. Its complex side keeps
// n/2+1 bins of the last length.
typedef struct {
  FftKind kind;
  DType precision;
  int rank;
  int64_t lengths[MAX_PASS_RANK];
  int64_t outer, inner;
} FftPass;

typedef struct {
  const FftPass *pass;
  void *plan;
  const void *in;
  void *out;  // may equal `in` in a complex pass
  // COMPLEX_TO_REAL: memory of the input's size to overwrite. It may equal `in`, and must unless
  // the back end has `fft_takes_any_spectrum`.
  void *input_scratch;
  void *work;
  int64_t work_bytes;
  bool inverse;
  double scale;  // 1 unless the back end has `fft_scales`
} FftRun;

SHARED int64_t pass_points(const FftPass *pass) {
  int64_t points = 1;
  for (int axis = 0; axis < pass->rank; axis++) points *= pass->lengths[axis];
  return points;
}

// cuFFT has no good way to run such a pass at once.
SHARED bool pass_takes_columns(const FftPass *pass) {
  return pass->inner > 1 && (pass->outer > 1 || pass->kind != COMPLEX_TO_COMPLEX);
}

// Elements on the complex side of one transform.
SHARED int64_t pass_bins(const FftPass *pass) {
  int64_t last = pass->lengths[pass->rank - 1];
  if (pass->kind == COMPLEX_TO_COMPLEX) return pass_points(pass);
  return pass_points(pass) / last * (last / 2 + 1);
}

SHARED DType pass_input_type(const FftPass *pass) {
  return pass->kind == REAL_TO_COMPLEX ? pass->precision : dtype_complex(pass->precision);
}

SHARED DType pass_output_type(const FftPass *pass) {
  return pass->kind == COMPLEX_TO_REAL ? pass->precision : dtype_complex(pass->precision);
}

// Elements of one transform, on the side that has this type.
SHARED int64_t pass_side_points(const FftPass *pass, DType side) {
  return dtype_is_complex(side) ? pass_bins(pass) : pass_points(pass);
}

SHARED int64_t pass_side_bytes(const FftPass *pass, DType side) {
  return pass->outer * pass_side_points(pass, side) * pass->inner * dtype_bytes(side);
}

static inline void fft_accesses(const FftRun *run, Accesses *list) {
  int64_t input_bytes = pass_side_bytes(run->pass, pass_input_type(run->pass));
  add_access(list, ACCESS_READ, run->in, input_bytes);
  add_access(list, ACCESS_WRITE, run->out, pass_side_bytes(run->pass, pass_output_type(run->pass)));
  if (run->pass->kind == COMPLEX_TO_REAL)
    add_access(list, ACCESS_SCRATCH, run->input_scratch, input_bytes);
  add_access(list, ACCESS_SCRATCH, run->work, run->work_bytes);
}
