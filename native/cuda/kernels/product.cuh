// Matrix-vector products. Sums are added in a fixed order, so results repeat bit for bit.
#pragma once

#include "base/double_bits.cuh"
#include "command/product.h"
#include "cuda/kernels/overlap.cuh"
#include "cuda/kernels/walk.cuh"

template <typename Number>
constexpr DType TYPE_OF = COMPLEX128;
template <>
constexpr DType TYPE_OF<float2> = COMPLEX64;
template <>
constexpr DType TYPE_OF<double> = FLOAT64;
template <>
constexpr DType TYPE_OF<float> = FLOAT32;

template <typename Body>
__device__ void for_each_task(const ProductSplit &split, Body body) {
  int64_t tasks = split.parts * split.blocks_per_part;
  for (int64_t task = blockIdx.x; task < tasks; task += gridDim.x) {
    int64_t part = split.backwards ? tasks - 1 - task : task;
    int64_t block = take_digit(&part, split.blocks_per_part);
    body(part, block);
  }
}

// As product_store, but with no doubles where it only stores floats.
template <typename Number>
__device__ __forceinline__ void store_sum(const Product &product, int64_t index, Number sum) {
  if (dtype_real(TYPE_OF<Number>) == FLOAT32 &&
      __double_as_longlong(product.alpha) == __double_as_longlong(1) && !size_bits(product.beta)) {
    ((Number *)product.y)[index] = sum;
  } else {
    product_store(&product, TYPE_OF<Number>, index, element_load(&sum, TYPE_OF<Number>, 0));
  }
}

template <typename Number>
__device__ void emit(const Product &product, const ProductSplit &split, int64_t part, int64_t index,
                     Number sum) {
  if (split.parts == 1) {
    store_sum(product, index, sum);
  } else {
    ((Number *)product.partial_sums)[part * product_results(&product) + index] = sum;
  }
}

template <typename Number>
__device__ void sum_some_rows(const Product &product, const ProductSplit &split, int64_t part,
                              int64_t block) {
  constexpr int DEPTH = sizeof(Number) > 8 ? ROW_DEPTH / 2 : ROW_DEPTH;
  __shared__ Number of_warps[TEAM_ROWS][BLOCK_THREADS / WARP];
  int lanes = split.lanes;
  int lane = threadIdx.x & (lanes - 1);
  int64_t first = ((block * BLOCK_THREADS + threadIdx.x) >> (__ffs(lanes) - 1)) * TEAM_ROWS;
  int64_t column = part * split.part_length + lane;
  int64_t left = min64((part + 1) * split.part_length, product.columns) - column;
  const Number *x = (const Number *)product.x + column;
  const Number *rows[TEAM_ROWS];
  Number sums[TEAM_ROWS] = {};
  UNROLL for (int r = 0; r < TEAM_ROWS; r++) rows[r] =
      (const Number *)product.matrix + min64(first + r, product.rows - 1) * product.columns +
      column;
  int64_t at = 0;
  _Pragma("unroll 1") for (; at + (DEPTH - 1) * lanes < left; at += DEPTH * lanes) {
    Number entries[DEPTH][TEAM_ROWS];
    UNROLL for (int k = 0; k < DEPTH * TEAM_ROWS; k++) entries[k / TEAM_ROWS][k % TEAM_ROWS] =
        __ldg(rows[k % TEAM_ROWS] + at + k / TEAM_ROWS * lanes);
    UNROLL for (int k = 0; k < DEPTH * TEAM_ROWS; k++) sums[k % TEAM_ROWS] +=
        entries[k / TEAM_ROWS][k % TEAM_ROWS] * __ldg(x + at + k / TEAM_ROWS * lanes);
  }
  _Pragma("unroll 4") for (; at < left; at += lanes) {
    UNROLL for (int r = 0; r < TEAM_ROWS; r++) sums[r] += __ldg(rows[r] + at) * __ldg(x + at);
  }
  UNROLL for (int r = 0; r < TEAM_ROWS; r++) sums[r] =
      across_lanes(sums[r], min(lanes, WARP), Plus());
  if (lanes > WARP) {
    UNROLL for (int r = 0; r < TEAM_ROWS; r++) {
      if (lane % WARP == 0) of_warps[r][threadIdx.x / WARP] = sums[r];
    }
    __syncthreads();
    for (int warp = 1; lane == 0 && warp < lanes / WARP; warp++) {
      UNROLL for (int r = 0; r < TEAM_ROWS; r++) sums[r] += of_warps[r][threadIdx.x / WARP + warp];
    }
    __syncthreads();
  }
  UNROLL for (int r = 0; r < TEAM_ROWS; r++) {
    if (lane == 0 && first + r < product.rows) emit(product, split, part, first + r, sums[r]);
  }
}

template <typename Number>
__device__ __forceinline__ void sum_rows(const Product &product, const ProductSplit &split) {
  for_each_task(split, [&](int64_t part, int64_t block) {
    sum_some_rows<Number>(product, split, part, block);
  });
}

// With no x, it adds up the rows as they are.
template <typename Number>
__device__ __forceinline__ void sum_columns(const Product &product, const ProductSplit &split) {
  constexpr int WIDTH = THREAD_COLUMNS(sizeof(Number));
  constexpr int DEPTH = COLUMN_DEPTH;
  __shared__ Number of_threads[WIDTH][BLOCK_THREADS];
  await_earlier_kernel();
  if (split.parts > 1) admit_later_kernel();
  int lane_bits = __ffs(split.lanes) - 1;
  int lane = threadIdx.x & (split.lanes - 1);
  int teams = BLOCK_THREADS >> lane_bits;
  int64_t step = teams * product.columns;
  const Number *x = (const Number *)product.x;
  // Conjugating x and the sum costs less than conjugating each entry.
  auto mirrored = [&](Number value) { return product.conjugated ? conjugate(value) : value; };
  for_each_task(split, [&](int64_t part, int64_t block) {
    int64_t first = block * split.lanes * WIDTH;
    int last = (int)min64(product.columns - first, split.lanes * WIDTH) - 1;
    int64_t end = min64((part + 1) * split.part_length, product.rows);
    int64_t row = part * split.part_length + (threadIdx.x >> lane_bits);
    const Number *entry = (const Number *)product.matrix + row * product.columns + first;
    Number sums[WIDTH] = {};
    _Pragma("unroll 1") for (; row < end; row += DEPTH * teams, entry += DEPTH * step) {
      int left = (int)min64(end - row, DEPTH * BLOCK_THREADS);
      // Nothing is used until all is asked for, or the loads would wait for each other.
      Number entries[DEPTH][WIDTH] = {};
      Number factors[DEPTH];
      UNROLL for (int k = 0; k < DEPTH; k++) {
        factors[k] = Number{1};
        if (k * teams >= left) continue;
        UNROLL for (int w = 0; w < WIDTH; w++) entries[k][w] =
            __ldg(entry + k * step + min(lane + w * split.lanes, last));
        if (x) factors[k] = __ldg(x + row + k * teams);
      }
      UNROLL for (int k = 0; k < DEPTH; k++) {
        UNROLL for (int w = 0; w < WIDTH; w++) sums[w] += entries[k][w] * mirrored(factors[k]);
      }
    }
    for (int half = BLOCK_THREADS / 2; half >= split.lanes; half /= 2) {
      UNROLL for (int w = 0; w < WIDTH; w++) of_threads[w][threadIdx.x] = sums[w];
      __syncthreads();
      UNROLL for (int w = 0; w < WIDTH; w++) {
        if (threadIdx.x < half) sums[w] += of_threads[w][threadIdx.x + half];
      }
      __syncthreads();
    }
    UNROLL for (int w = 0; w < WIDTH; w++) {
      int column = lane + w * split.lanes;
      if (threadIdx.x < split.lanes && column <= last)
        emit(product, split, part, first + column, mirrored(sums[w]));
    }
  });
}
