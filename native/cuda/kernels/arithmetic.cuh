// Real and complex arithmetic under the same names, and sums across threads.
#pragma once

#include "cuda/kernels/geometry.h"

#define DEFINE_ARITHMETIC(Real, Complex)                   \
  __device__ inline Real plus(Real a, Real b) {            \
    return a + b;                                          \
  }                                                        \
  __device__ inline Real times(Real a, Real b) {           \
    return a * b;                                          \
  }                                                        \
  __device__ inline Complex plus(Complex a, Complex b) {   \
    return {a.x + b.x, a.y + b.y};                         \
  }                                                        \
  __device__ inline Complex times(Complex a, Real b) {     \
    return {a.x * b, a.y * b};                             \
  }                                                        \
  __device__ inline Complex times(Complex a, Complex b) {  \
    return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; \
  }
DEFINE_ARITHMETIC(float, float2)
DEFINE_ARITHMETIC(double, double2)

struct Plus {
  template <typename T>
  __device__ T operator()(T a, T b) const {
    return a + b;
  }
};

// Every thread of the warp takes part, and gets the result of its own group of `lanes`.
template <typename T, typename Combine>
__device__ T across_lanes(T value, int lanes, Combine combine) {
  for (int distance = lanes / 2; distance > 0; distance /= 2) {
    value = combine(value, __shfl_xor_sync(~0U, value, distance));
  }
  return value;
}

// Likewise for a block.
template <typename Combine>
__device__ double across_block(double value, Combine combine) {
  __shared__ double of_warps[BLOCK_THREADS / WARP];
  value = across_lanes(value, WARP, combine);
  if (threadIdx.x % WARP == 0) of_warps[threadIdx.x / WARP] = value;
  __syncthreads();
  value = of_warps[threadIdx.x % (BLOCK_THREADS / WARP)];
  __syncthreads();
  return across_lanes(value, BLOCK_THREADS / WARP, combine);
}
