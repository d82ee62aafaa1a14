// Direct convolution, and the folding step of its adjoint. Both back ends compile this header.
#pragma once

#include "base/boundary.h"
#include "base/element.h"
#include "command/access.h"

// Fewer axes are padded in front with lengths of 1.
#define STENCIL_RANK 3

// out[i] = sum over j of taps[j] * in[i + centre - j], with `in` continued by the boundary rule.
typedef struct {
  const void *taps, *in;
  void *out;
  DType dtype;
  Boundary boundary;
  int64_t batch;
  int64_t in_lengths[STENCIL_RANK], tap_lengths[STENCIL_RANK], out_lengths[STENCIL_RANK];
  int64_t centres[STENCIL_RANK];
} Stencil;

SHARED int64_t stencil_volume(const int64_t lengths[STENCIL_RANK]) {
  return lengths[0] * lengths[1] * lengths[2];
}

SHARED int64_t stencil_rows(const Stencil *stencil) {
  return stencil->batch * stencil->out_lengths[0] * stencil->out_lengths[1];
}

typedef struct {
  int64_t item, z, y;
} StencilRow;

SHARED StencilRow stencil_row(const Stencil *stencil, int64_t number) {
  StencilRow row;
  row.y = take_digit(&number, stencil->out_lengths[1]);
  row.z = take_digit(&number, stencil->out_lengths[0]);
  row.item = number;
  return row;
}

// Where the input row starts that row (z, y) of the taps meets, or OUTSIDE.
SHARED int64_t stencil_source(const Stencil *stencil, StencilRow row, int64_t z, int64_t y) {
  const int64_t *lengths = stencil->in_lengths;
  z = boundary_source(stencil->boundary, row.z + stencil->centres[0] - z, lengths[0]);
  y = boundary_source(stencil->boundary, row.y + stencil->centres[1] - y, lengths[1]);
  if (z == OUTSIDE || y == OUTSIDE) return OUTSIDE;
  return ((row.item * lengths[0] + z) * lengths[1] + y) * lengths[2];
}

// A GPU can take several rows of taps at once, if they divide the taps' height.
static inline int stencil_rows_at_once(int64_t height) {
  return height % 7 == 0 ? 7 : height % 5 == 0 ? 5 : height % 3 == 0 ? 3 : 2 - (int)(height % 2);
}

static inline int stencil_column_axis(const Stencil *stencil) {
  return stencil_rows_at_once(stencil->tap_lengths[1]) >=
         stencil_rows_at_once(stencil->tap_lengths[0]);
}

// It does so for real data, with offsets of 32 bits.
static inline bool stencil_suits_columns(const Stencil *stencil) {
  int64_t largest =
      max64(max64(stencil_volume(stencil->in_lengths), stencil_volume(stencil->out_lengths)),
            stencil_volume(stencil->tap_lengths));
  return !dtype_is_complex(stencil->dtype) && largest < 1 << 30 &&
         stencil->out_lengths[stencil_column_axis(stencil)] >= 4;
}

// One output the slow way, for the ends of rows.
SHARED Element stencil_sum(const Stencil *stencil, StencilRow row, int64_t column) {
  Element sum = {0, 0};
  int64_t tap = 0;
  for (int64_t z = 0; z < stencil->tap_lengths[0]; z++) {
    for (int64_t y = 0; y < stencil->tap_lengths[1]; y++, tap += stencil->tap_lengths[2]) {
      int64_t start = stencil_source(stencil, row, z, y);
      for (int64_t j = 0; start != OUTSIDE && j < stencil->tap_lengths[2]; j++) {
        int64_t x = boundary_source(stencil->boundary, column + stencil->centres[2] - j,
                                    stencil->in_lengths[2]);
        if (x == OUTSIDE) continue;
        Element term = element_times(element_load(stencil->taps, stencil->dtype, tap + j),
                                     element_load(stencil->in, stencil->dtype, start + x));
        sum.re += term.re;
        sum.im += term.im;
      }
    }
  }
  return sum;
}

// The adjoint of padding: each element of `out` sums its copies in `in`, whose first index stands
// at `starts` on the unpadded axes.
typedef struct {
  const void *in;
  void *out;
  DType dtype;
  Boundary boundary;
  int64_t batch;
  int64_t in_lengths[STENCIL_RANK], out_lengths[STENCIL_RANK], starts[STENCIL_RANK];
} Fold;

SHARED int64_t fold_next(const Fold *fold, int axis, int64_t source, int64_t from) {
  int64_t start = fold->starts[axis];
  int64_t copy = boundary_next_copy(fold->boundary, source, from + start, fold->out_lengths[axis]);
  return copy == INT64_MAX ? copy : copy - start;
}

SHARED void fold_element(const Fold *fold, int64_t index) {
  const int64_t *lengths = fold->in_lengths;
  int64_t item = index;
  int64_t c = take_digit(&item, fold->out_lengths[2]);
  int64_t b = take_digit(&item, fold->out_lengths[1]);
  int64_t a = take_digit(&item, fold->out_lengths[0]);
  Element sum = {0, 0};
  for (int64_t z = fold_next(fold, 0, a, 0); z < lengths[0]; z = fold_next(fold, 0, a, z + 1)) {
    for (int64_t y = fold_next(fold, 1, b, 0); y < lengths[1]; y = fold_next(fold, 1, b, y + 1)) {
      int64_t row = ((item * lengths[0] + z) * lengths[1] + y) * lengths[2];
      for (int64_t x = fold_next(fold, 2, c, 0); x < lengths[2]; x = fold_next(fold, 2, c, x + 1)) {
        Element copy = element_load(fold->in, fold->dtype, row + x);
        sum.re += copy.re;
        sum.im += copy.im;
      }
    }
  }
  element_store(fold->out, fold->dtype, index, sum);
}

static inline void stencil_accesses(const Stencil *stencil, Accesses *list) {
  int64_t size = dtype_bytes(stencil->dtype);
  add_access(list, ACCESS_READ, stencil->taps, stencil_volume(stencil->tap_lengths) * size);
  add_access(list, ACCESS_READ, stencil->in,
             stencil->batch * stencil_volume(stencil->in_lengths) * size);
  add_access(list, ACCESS_WRITE, stencil->out,
             stencil->batch * stencil_volume(stencil->out_lengths) * size);
}

static inline void fold_accesses(const Fold *fold, Accesses *list) {
  int64_t size = fold->batch * dtype_bytes(fold->dtype);
  add_access(list, ACCESS_READ, fold->in, stencil_volume(fold->in_lengths) * size);
  add_access(list, ACCESS_WRITE, fold->out, stencil_volume(fold->out_lengths) * size);
}
