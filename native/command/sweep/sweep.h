// Running sums and tridiagonal systems along the middle of [outer][length][inner]. Both back ends
// compile this header.
#pragma once

#include "command/access.h"

typedef struct {
  const void *in;
  void *out;  // may be `in`
  DType dtype;
  int64_t outer, length, inner;
  void *work;
  int64_t work_bytes;
} LineSweep;

enum { BELOW, DIAGONAL, ABOVE, BANDS };
#define MAX_LINE_RANK 8

// One diagonal of all the systems. It has the sweep's type, and steps of 0 where it broadcasts.
typedef struct {
  const void *data;
  int64_t count, row_step, line_steps[MAX_LINE_RANK];
} Band;

// The sweep goes from the right-hand sides to the solutions. The first row's element below the
// diagonal and the last row's above it are not used.
typedef struct {
  LineSweep sweep;
  Band bands[BANDS];
  int rank;
  int64_t line_dims[MAX_LINE_RANK];  // the axes that make up outer and inner
} Tridiagonal;

// Real and imaginary parts as lines of their own.
SHARED LineSweep sweep_of_parts(LineSweep sweep) {
  sweep.inner *= dtype_parts(sweep.dtype);
  sweep.dtype = dtype_real(sweep.dtype);
  return sweep;
}

SHARED int64_t sweep_lines(const LineSweep *sweep) {
  return sweep->outer * sweep->inner;
}

SHARED int64_t sweep_bytes(const LineSweep *sweep) {
  return sweep_lines(sweep) * sweep->length * dtype_bytes(sweep->dtype);
}

SHARED int64_t line_start(const LineSweep *sweep, int64_t line) {
  int64_t column = take_digit(&line, sweep->inner);
  return line * sweep->length * sweep->inner + column;
}

SHARED_HOT void find_band_starts(const Tridiagonal *job, int64_t line, int64_t starts[BANDS]) {
  UNROLL for (int k = 0; k < BANDS; k++) starts[k] = 0;
  for (int axis = job->rank - 1; axis >= 0; axis--) {
    int64_t index = axis ? take_digit(&line, job->line_dims[axis]) : line;
    UNROLL for (int k = 0; k < BANDS; k++) starts[k] += index * job->bands[k].line_steps[axis];
  }
}

// A running sum is real, and adds in double.
static inline void cumsum_accesses(const LineSweep *job, Accesses *list) {
  add_access(list, ACCESS_READ, job->in, sweep_bytes(job));
  add_access(list, ACCESS_WRITE, job->out, sweep_bytes(job));
  add_access(list, ACCESS_SCRATCH, job->work, job->work_bytes);
}

static inline void tridiagonal_accesses(const Tridiagonal *job, Accesses *list) {
  for (const Band *band = job->bands; band < job->bands + BANDS; band++)
    add_access(list, ACCESS_READ, band->data, band->count * dtype_bytes(job->sweep.dtype));
  cumsum_accesses(&job->sweep, list);
}
