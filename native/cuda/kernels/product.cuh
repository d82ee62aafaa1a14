// Matrix-vector products. Sums are added in a fixed order, so results repeat bit for bit.
#pragma once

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

template <typename Number>
__device__ void emit(const Product &product, const ProductSplit &split, int64_t part, int64_t index,
                     Number sum) {
  if (split.parts == 1) {
    product_store(&product, TYPE_OF<Number>, index, element_load(&sum, TYPE_OF<Number>, 0));
  } else {
    ((Number *)product.partial_sums)[part * product_outputs(&product) + index] = sum;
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
  __shared__ Number of_threads[BLOCK_THREADS];
  await_earlier_kernel();
  if (split.parts > 1) admit_later_kernel();
  int teams = BLOCK_THREADS / split.lanes;
  const Number *x = (const Number *)product.x;
  auto term = [&](Number entry, int64_t row) {
    return (product.conjugated ? conjugate(entry) : entry) * (x ? __ldg(x + row) : Number{1});
  };
  for_each_task(split, [&](int64_t part, int64_t block) {
    int64_t column = block * split.lanes + (threadIdx.x & (split.lanes - 1));
    int64_t end = min64((part + 1) * split.part_length, product.rows);
    int64_t row = part * split.part_length + threadIdx.x / split.lanes;
    int64_t step = teams * product.columns;
    const Number *entry =
        (const Number *)product.matrix + row * product.columns + min64(column, product.columns - 1);
    Number sum = {};
    for (; row + (COLUMN_DEPTH - 1) * teams < end;
         row += COLUMN_DEPTH * teams, entry += COLUMN_DEPTH * step) {
      Number entries[COLUMN_DEPTH];
      UNROLL for (int k = 0; k < COLUMN_DEPTH; k++) entries[k] = __ldg(entry + k * step);
      UNROLL for (int k = 0; k < COLUMN_DEPTH; k++) sum += term(entries[k], row + k * teams);
    }
    for (; row < end; row += teams, entry += step) sum += term(__ldg(entry), row);
    for (int half = BLOCK_THREADS / 2; half >= split.lanes; half /= 2) {
      of_threads[threadIdx.x] = sum;
      __syncthreads();
      if (threadIdx.x < half) sum += of_threads[threadIdx.x + half];
      __syncthreads();
    }
    if (threadIdx.x < split.lanes && column < product.columns)
      emit(product, split, part, column, sum);
  });
}
