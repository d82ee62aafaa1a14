// Stencils with few columns of taps. A thread takes a run of outputs down one column, so that each
// input that it loads meets a whole column of taps. Its neighbours' loads share the cache.
#include "command/stencil.h"
#include "cuda/kernels/walk.cuh"

// A multiprocessor of architecture 7.5 holds only four blocks.
#define RESIDENT_BLOCKS(wanted) (__CUDA_ARCH__ < 800 && (wanted) > 4 ? 4 : (wanted))

// The inputs that the first taps meet, for the first output of a thread's run.
struct ColumnRun {
  int row, across, column;
};

__device__ __noinline__ int far_source(Boundary boundary, int index, int length) {
  return (int)boundary_source(boundary, index, length);
}

__device__ __forceinline__ int source_on(const StencilAxis &axis, Boundary boundary, int index) {
  return (unsigned)index < (unsigned)axis.inputs ? index
         : boundary == BOUNDARY_ZERO             ? OUTSIDE
                                                 : far_source(boundary, index, axis.inputs);
}

// `load(i)` gives an input, from the one that the last tap meets on.
template <int TAPS, typename T, typename Load>
__device__ __forceinline__ void add_column(const T *taps, int tap_step, T (&sums)[COLUMN_RUN],
                                           Load load) {
  T window[COLUMN_RUN + TAPS - 1];
  UNROLL for (int i = 0; i < COLUMN_RUN + TAPS - 1; i++) window[i] = load(i);
  UNROLL for (int t = 0; t < TAPS; t++) {
    const T weight = __ldg(taps + t * tap_step);
    UNROLL for (int k = 0; k < COLUMN_RUN; k++) sums[k] += window[k + TAPS - 1 - t] * weight;
  }
}

// Adds TAPS rows of taps.
template <int TAPS, typename T>
__device__ __forceinline__ void add_rows(const ColumnSplit &split, Boundary boundary, ColumnRun run,
                                         const T *in, const T *taps, T (&sums)[COLUMN_RUN]) {
  constexpr int INPUTS = COLUMN_RUN + TAPS - 1;
  const int first = run.row - (TAPS - 1), width = split.along.taps, step = split.down.input_step;
  auto for_each_plane = [&](auto add) {
    _Pragma("unroll 1") for (int j = 0; j < split.across.taps; j++) {
      const int across = source_on(split.across, boundary, run.across - j);
      if (across != OUTSIDE)
        add(in + across * split.across.input_step, taps + j * split.across.tap_step);
    }
  };
  // Away from the edges, each row's address serves all columns of taps.
  bool inside = first >= 0 && first + INPUTS <= split.down.inputs && run.column >= width - 1 &&
                run.column < split.along.inputs;
  if (width <= NARROW_TAPS && __all_sync(__activemask(), inside)) {
    for_each_plane([&](const T *plane, const T *weights) {
      const T *rows[INPUTS] = {plane + (first * step + run.column)};
      UNROLL for (int i = 1; i < INPUTS; i++) rows[i] = rows[i - 1] + step;
      UNROLL for (int x = 0; x < NARROW_TAPS && x < width; x++) add_column<TAPS>(
          weights + x, split.down.tap_step, sums, [&](int i) { return __ldg(rows[i] - x); });
    });
    return;
  }
  int rows[INPUTS];
  UNROLL for (int i = 0; i < INPUTS; i++) rows[i] =
      source_on(split.down, boundary, first + i) * step;
  for_each_plane([&](const T *plane, const T *weights) {
    _Pragma("unroll 1") for (int x = 0; x < width; x++) {
      const int column = source_on(split.along, boundary, run.column - x);
      if (column != OUTSIDE)
        add_column<TAPS>(weights + x, split.down.tap_step, sums, [&](int i) {
          return rows[i] < 0 ? T{} : __ldg(plane + (unsigned)(column + rows[i]));
        });
    }
  });
}

// The taps' height is a multiple of TAPS.
template <int TAPS, typename T>
__device__ __forceinline__ void sum_down_columns(const Stencil &stencil, const ColumnSplit &split) {
  FOR_EACH_ELEMENT(thread, stencil.batch * split.threads_per_item) {
    int64_t item = stencil.batch > 1 ? thread : 0;
    const unsigned within = stencil.batch > 1 ? take_digit(&item, split.threads_per_item) : thread;
    const unsigned line = divided(within, split.by_width), slower = divided(line, split.by_middle),
                   faster = line - slower * split.middle;
    const int row = (split.down_is_faster ? faster : slower) * COLUMN_RUN,
              across = split.down_is_faster ? slower : faster,
              column = within - line * split.along.outputs;
    const T *in = (const T *)stencil.in + item * stencil_volume(stencil.in_lengths);
    T sums[COLUMN_RUN] = {};
    _Pragma("unroll 1") for (int top = 0; top < split.down.taps; top += TAPS) {
      const ColumnRun run = {row + split.down.centre - top, across + split.across.centre,
                             column + split.along.centre};
      add_rows<TAPS>(split, stencil.boundary, run, in,
                     (const T *)stencil.taps + top * split.down.tap_step, sums);
    }
    T *out = (T *)stencil.out + item * stencil_volume(stencil.out_lengths) +
             (row * split.down.output_step + across * split.across.output_step + column);
    UNROLL for (int k = 0; k < COLUMN_RUN; k++, out += split.down.output_step) {
      if (row + k < split.down.outputs) *out = sums[k];
    }
  }
}

#define DOWN_COLUMNS(TAPS, DTYPE, T)                                             \
  KERNEL __launch_bounds__(BLOCK_THREADS, RESIDENT_BLOCKS(((TAPS) > 5   ? 2      \
                                                           : (TAPS) > 1 ? 3      \
                                                                        : 4) +   \
                                                          (sizeof(T) == 4)))     \
      sum_down_columns_##TAPS##_##DTYPE(const __grid_constant__ Stencil stencil, \
                                        ColumnSplit split) {                     \
    sum_down_columns<TAPS, T>(stencil, split);                                   \
  }
#define DOWN_COLUMNS_OF(DTYPE, Real, Complex) \
  DOWN_COLUMNS(1, DTYPE, Real)                \
  DOWN_COLUMNS(2, DTYPE, Real)                \
  DOWN_COLUMNS(3, DTYPE, Real) DOWN_COLUMNS(5, DTYPE, Real) DOWN_COLUMNS(7, DTYPE, Real)
FOR_EACH_PRECISION(DOWN_COLUMNS_OF)

// Taps along a single axis need fewer registers. Floats need the threads that this makes room for,
// to keep the memory busy.
#define ON_ONE_AXIS(TAPS)                                                                       \
  KERNEL __launch_bounds__(BLOCK_THREADS, RESIDENT_BLOCKS(5)) sum_on_one_axis_##TAPS##_FLOAT32( \
      const __grid_constant__ Stencil stencil, ColumnSplit split) {                             \
    split.across.taps = 1;                                                                      \
    split.down.taps = TAPS;                                                                     \
    if (TAPS > 1) split.along.taps = 1;                                                         \
    sum_down_columns<TAPS, float>(stencil, split);                                              \
  }
ON_ONE_AXIS(1)
ON_ONE_AXIS(2)
ON_ONE_AXIS(3)
ON_ONE_AXIS(5)
ON_ONE_AXIS(7)
