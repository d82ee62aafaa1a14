#include "command/remap.h"
#include "command/reseed.h"
#include "command/take.h"
#include "cuda/kernels/walk.cuh"

// An operation loads all of a thread's elements before it stores any, to keep loads in flight.
template <typename Word>
struct Move {
  using Value = Word;
  static __device__ Value load(const Remap &remap, int64_t from, int64_t) {
    return ((const Word *)remap.from)[from];
  }
  static __device__ void store(const Remap &remap, int64_t to, Value value) {
    ((Word *)remap.to)[to] = value;
  }
};

template <typename Complex, typename Factor>
struct Multiply : Move<Complex> {
  static __device__ Complex load(const Remap &remap, int64_t from, int64_t to) {
    Factor factor = times(((const Factor *)remap.from)[from], (decltype(Complex::x))remap.scale);
    return times(((const Complex *)remap.to)[to], factor);
  }
};

struct Convert {
  using Value = Element;
  static __device__ Value load(const Remap &remap, int64_t from, int64_t) {
    return element_load(remap.from, remap.from_type, from);
  }
  static __device__ void store(const Remap &remap, int64_t to, Value value) {
    remap_put(&remap, remap.effect, remap.from_type, remap.to_type, value, to);
  }
};

__device__ __noinline__ void remap_edge(const Remap &remap, RemapRow row, int64_t first,
                                        int64_t end, int stride) {
  for (int64_t column = first; column < end; column += stride) remap_element(&remap, row, column);
}

template <typename Operation>
__device__ __forceinline__ void remap_segments(const Remap &remap, const RowSplit &split) {
  for_each_segment(split, [&](Segment segment) {
    RemapRow row = remap_row(&remap, segment.row);
    RemapRun run = remap_run(&remap, row, segment.first, segment.end);
    int count = (int)run.count;
    for (int start = segment.lane; start < count; start += REMAP_DEPTH * split.lanes) {
      typename Operation::Value values[REMAP_DEPTH] = {};
      UNROLL for (int k = 0; k < REMAP_DEPTH; k++) {
        int i = start + k * split.lanes;
        if (i < count)
          values[k] =
              Operation::load(remap, run.from + i * run.from_step, run.to + i * run.to_step);
      }
      UNROLL for (int k = 0; k < REMAP_DEPTH; k++) {
        int i = start + k * split.lanes;
        if (i < count) Operation::store(remap, run.to + i * run.to_step, values[k]);
      }
    }
    if (segment.first + count < segment.end)
      remap_edge(remap, row, segment.first + count + segment.lane, segment.end, split.lanes);
  });
}

#define REMAP(name, ...)                                                     \
  KERNEL remap_##name(const __grid_constant__ Remap remap, RowSplit split) { \
    remap_segments<__VA_ARGS__>(remap, split);                               \
  }
REMAP(move_4, Move<float>)
REMAP(move_8, Move<double>)
REMAP(move_16, Move<double2>)
REMAP(multiply_FLOAT32, Multiply<float2, float>)
REMAP(multiply_FLOAT64, Multiply<double2, double>)
REMAP(multiply_COMPLEX64, Multiply<float2, float2>)
REMAP(multiply_COMPLEX128, Multiply<double2, double2>)
REMAP(convert, Convert)

template <typename Word>
__device__ __forceinline__ void transpose(const Remap &remap, int down, int64_t tiles) {
  constexpr int WARPS = BLOCK_THREADS / TRANSPOSE_TILE;
  __shared__ Word words[TRANSPOSE_TILE][TRANSPOSE_TILE + 1];  // the extra column keeps banks apart
  int lane = threadIdx.x % TRANSPOSE_TILE;
  int warp = threadIdx.x / TRANSPOSE_TILE;
  for (int64_t number = blockIdx.x; number < tiles; number += gridDim.x) {
    RemapTile tile = remap_tile(&remap, down, number);
    const Word *from = (const Word *)remap.from + tile.from + lane;
    Word *to = (Word *)remap.to + tile.to + lane;
    UNROLL for (int k = 0; k < TRANSPOSE_TILE; k += WARPS) {
      if (warp + k < tile.columns && lane < tile.rows)
        words[warp + k][lane] = __ldg(from + (warp + k) * remap.axes[remap.rank - 1].mapped_step);
    }
    __syncthreads();
    UNROLL for (int k = 0; k < TRANSPOSE_TILE; k += WARPS) {
      if (warp + k < tile.rows && lane < tile.columns)
        to[(warp + k) * remap.axes[down].step] = words[lane][warp + k];
    }
    __syncthreads();
  }
}

#define TRANSPOSE(bytes, Word)                                                             \
  KERNEL transpose_##bytes(const __grid_constant__ Remap remap, int down, int64_t tiles) { \
    transpose<Word>(remap, down, tiles);                                                   \
  }
TRANSPOSE(4, float)
TRANSPOSE(8, double)
TRANSPOSE(16, double2)

KERNEL take_elements(const __grid_constant__ Take take) {
  FOR_EACH_ELEMENT(i, take.count) take_element(&take, i);
}

KERNEL set_seed(Reseed job) {
  reseed(&job);
}
