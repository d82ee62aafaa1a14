// The transform that a back end is asked for. Both back ends compile this header.
#pragma once

#include "base/numbers.h"

#define MAX_PASS_RANK 3

typedef enum { COMPLEX_TO_COMPLEX, REAL_TO_COMPLEX, COMPLEX_TO_REAL } FftKind;

// Transforms the middle of a dense array [outer][lengths...][inner]. Every length is at least 2.
// A real pass has inner = 1, and its complex side keeps n/2+1 bins of the last length.
typedef struct {
  FftKind kind;
  DType precision;
  int rank;
  int64_t lengths[MAX_PASS_RANK];
  int64_t outer, inner;
} FftPass;

// COMPLEX_TO_REAL drops the part of its input that is not Hermitian, as NumPy does.
typedef struct {
  void *plan;
  const void *in;
  void *out;    // may equal `in` in a complex pass
  void *spare;  // COMPLEX_TO_REAL: memory of the input's size to overwrite; may equal `in`
  void *work;
  bool inverse;
  double scale;
} FftRun;

SHARED int64_t pass_points(const FftPass *pass) {
  int64_t points = 1;
  for (int axis = 0; axis < pass->rank; axis++) points *= pass->lengths[axis];
  return points;
}

// Elements on the complex side of one transform.
SHARED int64_t pass_bins(const FftPass *pass) {
  int64_t last = pass->lengths[pass->rank - 1];
  if (pass->kind == COMPLEX_TO_COMPLEX) return pass_points(pass);
  return pass_points(pass) / last * (last / 2 + 1);
}
