// Stencils with few columns of taps. A thread takes a run of outputs down one column, so that each
// input that it loads meets a whole column of taps. Its neighbours' loads share the cache.
#include "command/stencil.h"
#include "cuda/kernels/walk.cuh"

// Where a thread's run starts. `across` is the first two axes' other one.
struct ColumnRun {
  int first, across, column;
};

__device__ __noinline__ int far_source(Boundary boundary, int index, int length) {
  return (int)boundary_source(boundary, index, length);
}

__device__ __forceinline__ int source_on(const Stencil &stencil, int axis, int index) {
  const int length = (int)stencil.in_lengths[axis];
  index += (int)stencil.centres[axis];
  return (unsigned)index < (unsigned)length  ? index
         : stencil.boundary == BOUNDARY_ZERO ? OUTSIDE
                                             : far_source(stencil.boundary, index, length);
}

__device__ __forceinline__ int step_of(const int64_t *lengths, int axis) {
  return (int)lengths[2] * (axis == 0 ? (int)lengths[1] : 1);
}

// Adds the taps that lie from `top` to `top + TAPS` down the run's axis.
template <int TAPS, typename T>
__device__ __forceinline__ void add_rows(const Stencil &stencil, int down, ColumnRun run,
                                         const T *in, int top, T (&sums)[COLUMN_RUN]) {
  constexpr int INPUTS = COLUMN_RUN + TAPS - 1;
  int rows[INPUTS];
  UNROLL for (int i = 0; i < INPUTS; i++) rows[i] =
      source_on(stencil, down, run.first - top - (TAPS - 1) + i) *
      step_of(stencil.in_lengths, down);
  const int tap_step = step_of(stencil.tap_lengths, down), width = (int)stencil.tap_lengths[2];
  _Pragma("unroll 1") for (int j = 0; j < (int)stencil.tap_lengths[1 - down]; j++) {
    const int across = source_on(stencil, 1 - down, run.across - j);
    const T *taps =
        (const T *)stencil.taps + top * tap_step + j * step_of(stencil.tap_lengths, 1 - down);
    _Pragma("unroll 1") for (int x = 0; x < width && across != OUTSIDE; x++) {
      const int column = source_on(stencil, 2, run.column - x);
      if (column == OUTSIDE) continue;
      const T *inputs = in + (across * step_of(stencil.in_lengths, 1 - down) + column);
      T window[INPUTS];
      UNROLL for (int i = 0; i < INPUTS; i++) window[i] =
          rows[i] < 0 ? T{} : __ldg(inputs + rows[i]);
      UNROLL for (int t = 0; t < TAPS; t++) {
        const T weight = __ldg(taps + (t * tap_step + x));
        UNROLL for (int k = 0; k < COLUMN_RUN; k++) sums[k] += window[k + TAPS - 1 - t] * weight;
      }
    }
  }
}

// The taps' height is a multiple of TAPS.
template <int TAPS, typename T>
__device__ __forceinline__ void sum_down_columns(const Stencil &stencil, const ColumnSplit &split) {
  const int64_t *lengths = stencil.out_lengths;
  FOR_EACH_ELEMENT(thread, stencil.batch * split.threads_per_item) {
    int64_t item = stencil.batch > 1 ? thread : 0;
    const unsigned within = stencil.batch > 1 ? take_digit(&item, split.threads_per_item) : thread;
    const unsigned line = divided(within, split.by_width), slower = divided(line, split.by_middle);
    const int faster = line - slower * split.middle;
    const ColumnRun run = {(split.down ? faster : (int)slower) * COLUMN_RUN,
                           split.down ? (int)slower : faster,
                           (int)(within - line * (unsigned)lengths[2])};
    const T *in = (const T *)stencil.in + item * stencil_volume(stencil.in_lengths);
    T sums[COLUMN_RUN] = {};
    _Pragma("unroll 1") for (int top = 0; top < (int)stencil.tap_lengths[split.down]; top += TAPS)
        add_rows<TAPS>(stencil, split.down, run, in, top, sums);
    T *out = (T *)stencil.out + item * stencil_volume(lengths) +
             (run.across * step_of(lengths, 1 - split.down) + run.column);
    UNROLL for (int k = 0; k < COLUMN_RUN; k++) {
      if (run.first + k < (int)lengths[split.down])
        out[(run.first + k) * step_of(lengths, split.down)] = sums[k];
    }
  }
}

#define DOWN_COLUMNS(TAPS, DTYPE, T)                                             \
  KERNEL __launch_bounds__(BLOCK_THREADS, ((TAPS) > 5   ? 2                      \
                                           : (TAPS) > 1 ? 3                      \
                                                        : 4) +                   \
                                              (sizeof(T) == 4))                  \
      sum_down_columns_##TAPS##_##DTYPE(const __grid_constant__ Stencil stencil, \
                                        ColumnSplit split) {                     \
    sum_down_columns<TAPS, T>(stencil, split);                                   \
  }
#define DOWN_COLUMNS_OF(DTYPE, Real, Complex) \
  DOWN_COLUMNS(1, DTYPE, Real)                \
  DOWN_COLUMNS(2, DTYPE, Real)                \
  DOWN_COLUMNS(3, DTYPE, Real) DOWN_COLUMNS(5, DTYPE, Real) DOWN_COLUMNS(7, DTYPE, Real)
FOR_EACH_PRECISION(DOWN_COLUMNS_OF)
