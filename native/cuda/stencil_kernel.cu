#include "cuda/launch.cuh"

namespace {

constexpr int PER_THREAD = 8;

__device__ __noinline__ void sum_at_edge(const Stencil &stencil, int64_t number, int64_t column) {
  Element sum = stencil_sum(&stencil, stencil_row(&stencil, number), column);
  element_store(stencil.out, stencil.dtype, number * stencil.out_lengths[2] + column, sum);
}

// Neighbouring taps find their inputs in the first-level cache.
template <typename T>
__global__ void sum_taps(const __grid_constant__ Stencil stencil, RowSplit split) {
  for_each_segment(split, [&](Segment segment) {
    StencilRow row = stencil_row(&stencil, segment.row);
    int64_t width = stencil.tap_lengths[2];
    int64_t first = segment.first + segment.lane;
    bool inside[PER_THREAD];
    T sums[PER_THREAD] = {};
    UNROLL for (int k = 0; k < PER_THREAD; k++) {
      int64_t newest = first + k * split.lanes + stencil.centres[2];
      inside[k] = first + k * split.lanes < segment.end && newest >= width - 1 &&
                  newest < stencil.in_lengths[2];
    }
    const T *taps = (const T *)stencil.taps;
    for (int64_t z = 0; z < stencil.tap_lengths[0]; z++) {
      for (int64_t y = 0; y < stencil.tap_lengths[1]; y++, taps += width) {
        int64_t start = stencil_source(&stencil, row, z, y);
        if (start == OUTSIDE) continue;
        const T *in = (const T *)stencil.in + start + first + stencil.centres[2];
        _Pragma("unroll 1") for (const T *tap = taps; tap < taps + width; tap++, in--) {
          T weight = __ldg(tap);
          T values[PER_THREAD];
          UNROLL for (int k = 0; k < PER_THREAD; k++) values[k] =
              inside[k] ? __ldg(in + k * split.lanes) : T{};
          UNROLL for (int k = 0; k < PER_THREAD; k++) sums[k] =
              plus(sums[k], times(values[k], weight));
        }
      }
    }
    unsigned edges = 0;
    UNROLL for (int k = 0; k < PER_THREAD; k++) {
      int64_t column = first + k * split.lanes;
      if (inside[k]) ((T *)stencil.out)[segment.row * split.length + column] = sums[k];
      edges |= (!inside[k] && column < segment.end) << k;
    }
    for (; edges; edges &= edges - 1)
      sum_at_edge(stencil, segment.row, first + (__ffs(edges) - 1) * split.lanes);
  });
}

__global__ void fold_elements(const __grid_constant__ Fold fold, int64_t count) {
  FOR_EACH_ELEMENT(i, count) fold_element(&fold, i);
}

}  // namespace

bool gpu_stencil(Backend *backend, const Stencil *stencil, Error *error) {
  void (*const by_type[])(Stencil, RowSplit) = {sum_taps<float>, sum_taps<double>, sum_taps<float2>,
                                                sum_taps<double2>};
  int64_t rows = stencil_rows(stencil);
  int64_t length = stencil->out_lengths[2];
  RowSplit split =
      split_rows(rows, length, (int)clamp64(rows * length / (128 * KIB), 1, PER_THREAD));
  return launch(backend, split.threads(), error, by_type[stencil->dtype], *stencil, split);
}

bool gpu_fold(Backend *backend, const Fold *fold, Error *error) {
  int64_t count = fold->batch * stencil_volume(fold->out_lengths);
  return launch(backend, count, error, fold_elements, *fold, count);
}
