// What cuFFT leaves undone. Both back ends compile this header.
#pragma once

#include "command/access.h"

// Multiplies complex numbers in place.
typedef struct {
  void *data;
  DType precision;
  int64_t count;
  double factor;
} Scale;

static inline void scale_accesses(const Scale *scale, Accesses *list) {
  add_update(list, scale->data, scale->count * dtype_bytes(dtype_complex(scale->precision)));
}

// Scales half spectra and drops the part that is not Hermitian, as NumPy's real inverse does.
// `from` may be `to`.
typedef struct {
  const void *from;
  void *to;
  DType precision;
  double factor;
  int64_t rows;                // over the whole batch
  int64_t planes, plane_rows;  // the lengths before the last
  int64_t bins, nyquist;       // nyquist is 0 for an odd length
} Hermitian;

static inline void hermitian_accesses(const Hermitian *job, Accesses *list) {
  int64_t bytes = job->rows * job->bins * dtype_bytes(dtype_complex(job->precision));
  add_access(list, ACCESS_READ, job->from, bytes);
  add_access(list, ACCESS_WRITE, job->to, bytes);
}

// Whether just bins 0 and n/2 change.
SHARED bool hermitian_edges_only(const Hermitian *job) {
  return job->from == job->to && job->factor == 1;
}

// The bins of a row that change.
SHARED int64_t hermitian_width(const Hermitian *job) {
  return !hermitian_edges_only(job) ? job->bins : job->nyquist ? 2 : 1;
}

// The row whose frequencies are the negatives of this one's.
SHARED int64_t hermitian_mirror_row(const Hermitian *job, int64_t row) {
  int64_t y = take_digit(&row, job->plane_rows);
  int64_t z = take_digit(&row, job->planes);
  return (row * job->planes + (z ? job->planes - z : 0)) * job->plane_rows +
         (y ? job->plane_rows - y : 0);
}

// Bins 0 and n/2 hold both members of each conjugate pair. The earlier one writes both, so that
// this is safe in place.
typedef struct {
  int64_t here, partner;
} BinPair;

#define NO_PARTNER (-1)

SHARED BinPair hermitian_pair(const Hermitian *job, int64_t index) {
  int64_t row = index;
  int64_t bin =
      take_digit(&row, hermitian_width(job)) * (hermitian_edges_only(job) ? job->nyquist : 1);
  BinPair pair = {row * job->bins + bin, NO_PARTNER};
  if (bin == 0 || bin == job->nyquist)
    pair.partner = hermitian_mirror_row(job, row) * job->bins + bin;
  return pair;
}
