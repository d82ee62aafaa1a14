#include "command/stencil.h"
#include "cuda/kernels/walk.cuh"

constexpr int RUN = STENCIL_RUN;
// Taps whose inputs are staged together, and taps that share one window in registers.
constexpr int STAGED_TAPS = 16;
constexpr int WINDOW_TAPS = 4;

// The lanes that share a segment, and their shared memory.
template <typename T>
struct Team {
  T *staged;
  int lane;
  unsigned mask;
};

template <int LANES, typename T>
__device__ void stage(const Stencil &stencil, Team<T> team, const T *row, int64_t first,
                      int count) {
  __syncwarp(team.mask);
  if (first >= 0 && first + count <= stencil.in_lengths[2]) {
    constexpr int LOADS = RUN + (STAGED_TAPS + LANES - 1) / LANES;
    T values[LOADS] = {};
    UNROLL for (int k = 0; k < LOADS; k++) {
      if (team.lane + k * LANES < count) values[k] = __ldg(row + first + team.lane + k * LANES);
    }
    UNROLL for (int k = 0; k < LOADS; k++) {
      if (team.lane + k * LANES < count) team.staged[team.lane + k * LANES] = values[k];
    }
  } else {
    _Pragma("unroll 1") for (int i = team.lane; i < count; i += LANES) {
      int64_t column = boundary_source(stencil.boundary, first + i, stencil.in_lengths[2]);
      team.staged[i] = column == OUTSIDE ? T{} : row[column];
    }
  }
  __syncwarp(team.mask);
}

// The staged inputs start with the one that the last tap meets.
template <typename T>
__device__ void add_taps(const T *inputs, const T *taps, int count, T sums[RUN]) {
  T window[RUN + WINDOW_TAPS - 1] = {};
  UNROLL for (int i = 0; i < RUN - 1; i++) window[i] = inputs[i];
  _Pragma("unroll 1") for (int done = 0; done < count; done += WINDOW_TAPS) {
    UNROLL for (int j = 0; j < WINDOW_TAPS; j++) {
      if (done + j >= count) break;
      T weight = __ldg(taps + count - 1 - done - j);
      window[RUN - 1 + j] = inputs[done + RUN - 1 + j];
      UNROLL for (int k = 0; k < RUN; k++) sums[k] = plus(sums[k], times(window[k + j], weight));
    }
    UNROLL for (int i = 0; i < RUN - 1; i++) window[i] = window[i + WINDOW_TAPS];
  }
}

template <int LANES, bool ONE_ROW, typename T>
__device__ __forceinline__ void sum_taps(const Stencil &stencil, const RowSplit &split) {
  __shared__ T memory[BLOCK_THREADS * RUN + BLOCK_THREADS / LANES * STAGED_TAPS];
  for_each_segment(split, [&](Segment segment) {
    int leader = threadIdx.x - segment.lane;
    Team<T> team = {memory + leader * RUN + leader / LANES * STAGED_TAPS, segment.lane,
                    ~0U >> (WARP - LANES) << leader % WARP};
    int64_t width = stencil.tap_lengths[2];
    int outputs = (int)(segment.end - segment.first);
    T sums[RUN] = {};
    auto add_row = [&](int64_t start, const T *taps) {
      for (int64_t j = 0; j < width; j += STAGED_TAPS) {
        int count = (int)min64(STAGED_TAPS, width - j);
        stage<LANES>(stencil, team, (const T *)stencil.in + start,
                     segment.first + stencil.centres[2] - (j + count - 1), outputs + count - 1);
        add_taps(team.staged + team.lane * RUN, taps + j, count, sums);
      }
    };
    const T *taps = (const T *)stencil.taps;
    if (ONE_ROW) {
      add_row(segment.row * stencil.in_lengths[2], taps);
    } else {
      StencilRow row = stencil_row(&stencil, segment.row);
      for (int64_t z = 0; z < stencil.tap_lengths[0]; z++) {
        for (int64_t y = 0; y < stencil.tap_lengths[1]; y++, taps += width) {
          int64_t start = stencil_source(&stencil, row, z, y);
          if (start != OUTSIDE) add_row(start, taps);
        }
      }
    }
    // Through shared memory again, so that neighbouring threads write neighbouring outputs.
    __syncwarp(team.mask);
    UNROLL for (int k = 0; k < RUN; k++) team.staged[team.lane * RUN + k] = sums[k];
    __syncwarp(team.mask);
    T *out = (T *)stencil.out + segment.row * split.length + segment.first;
    UNROLL for (int k = 0; k < RUN; k++) {
      if (team.lane + k * LANES < outputs)
        out[team.lane + k * LANES] = team.staged[team.lane + k * LANES];
    }
  });
}

// With ONE_ROW of taps there is less to keep in registers, so more blocks fit.
#define SUM_TAPS(name, LANES, ONE_ROW, T)                                        \
  KERNEL __launch_bounds__(BLOCK_THREADS, sizeof(T) > 8 ? 2                      \
                                          : (ONE_ROW)   ? 4                      \
                                                        : 3)                       \
      sum_taps_##name(const __grid_constant__ Stencil stencil, RowSplit split) { \
    sum_taps<LANES, ONE_ROW, T>(stencil, split);                                 \
  }
#define STENCILS(DTYPE, T)                         \
  SUM_TAPS(narrow_##DTYPE, NARROW_LANES, false, T) \
  SUM_TAPS(wide_##DTYPE, WARP, false, T)           \
  SUM_TAPS(one_row_##DTYPE, WARP, true, T)
STENCILS(FLOAT32, float)
STENCILS(FLOAT64, double)
STENCILS(COMPLEX64, float2)
STENCILS(COMPLEX128, double2)

KERNEL fold_elements(const __grid_constant__ Fold fold, int64_t count) {
  FOR_EACH_ELEMENT(i, count) fold_element(&fold, i);
}
