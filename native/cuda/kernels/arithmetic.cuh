// Real and complex arithmetic under the same names, and sums across threads.
#pragma once

#include "cuda/kernels/geometry.h"

#define DEFINE_ARITHMETIC(Real, Complex)                          \
  __device__ inline Real plus(Real a, Real b) {                   \
    return a + b;                                                 \
  }                                                               \
  __device__ inline Real times(Real a, Real b) {                  \
    return a * b;                                                 \
  }                                                               \
  __device__ inline Complex plus(Complex a, Complex b) {          \
    return {a.x + b.x, a.y + b.y};                                \
  }                                                               \
  __device__ inline Complex times(Complex a, Real b) {            \
    return {a.x * b, a.y * b};                                    \
  }                                                               \
  __device__ inline Complex times(Complex a, Complex b) {         \
    return {fma(a.x, b.x, -a.y * b.y), fma(a.x, b.y, a.y * b.x)}; \
  }
DEFINE_ARITHMETIC(float, float2)
DEFINE_ARITHMETIC(double, double2)

// With these, one template serves real and complex sums.
#define DEFINE_OPERATORS(Real, Complex)                                  \
  __device__ inline Complex operator+(Complex a, Complex b) {            \
    return plus(a, b);                                                   \
  }                                                                      \
  __device__ inline Complex operator*(Complex a, Complex b) {            \
    return times(a, b);                                                  \
  }                                                                      \
  __device__ inline void operator+=(Complex &a, Complex b) {             \
    a = a + b;                                                           \
  }                                                                      \
  __device__ inline Real conjugate(Real a) {                             \
    return a;                                                            \
  }                                                                      \
  __device__ inline Complex conjugate(Complex a) {                       \
    return {a.x, -a.y};                                                  \
  }                                                                      \
  __device__ inline Real of_other_lane(Real a, int distance) {           \
    return __shfl_xor_sync(~0U, a, distance);                            \
  }                                                                      \
  __device__ inline Complex of_other_lane(Complex a, int distance) {     \
    return {of_other_lane(a.x, distance), of_other_lane(a.y, distance)}; \
  }
DEFINE_OPERATORS(float, float2)
DEFINE_OPERATORS(double, double2)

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
    value = combine(value, of_other_lane(value, distance));
  }
  return value;
}

// Likewise for a block, and in place for several values at once.
template <typename Combine, typename... Values>
__device__ void across_block(Combine combine, Values &...values) {
  constexpr int WARPS = BLOCK_THREADS / WARP;
  __shared__ double of_warps[sizeof...(values)][WARPS];
  ((values = across_lanes(values, WARP, combine)), ...);
  int stored = 0;
  if (threadIdx.x % WARP == 0) ((of_warps[stored++][threadIdx.x / WARP] = values), ...);
  __syncthreads();
  int loaded = 0;
  ((values = of_warps[loaded++][threadIdx.x % WARPS]), ...);
  __syncthreads();
  ((values = across_lanes(values, WARPS, combine)), ...);
}
