// Forward transforms of a few elements in registers. Swapping the parts before and after gives the
// inverse.
#pragma once

#include "cuda/kernels/arithmetic.cuh"

template <typename Complex>
__device__ __forceinline__ Complex minus(Complex a, Complex b) {
  return {a.x - b.x, a.y - b.y};
}

template <typename Complex>
__device__ __forceinline__ Complex times_minus_i(Complex a) {
  return {a.y, -a.x};
}

template <typename Complex>
__device__ __forceinline__ Complex swapped(Complex a) {
  return {a.y, a.x};
}

// Fused kernels are compiled with no contraction, for their formulas' sake, so it is spelled out.
template <typename Complex, typename Real>
__device__ __forceinline__ Complex plus_times(Complex sum, Complex a, Real b) {
  return {fma(a.x, b, sum.x), fma(a.y, b, sum.y)};
}

// cos and sin of 2 pi k / n, by their series, for the compiler to evaluate.
__device__ constexpr double2 turn_of(int k, int n) {
  k %= n;
  if (2 * k > n) return {turn_of(n - k, n).x, -turn_of(n - k, n).y};
  if (4 * k > n) return {-turn_of(n - 2 * k, 2 * n).x, turn_of(n - 2 * k, 2 * n).y};
  if (8 * k > n) return {turn_of(n - 4 * k, 4 * n).y, turn_of(n - 4 * k, 4 * n).x};
  const double x = 2 * PI * k / n;
  double cosine = 1, sine = 1;
  for (int term = 20; term > 0; term -= 2) {
    cosine = 1 - cosine * x * x / (term * (term - 1));
    sine = 1 - sine * x * x / (term * (term + 1));
  }
  return {cosine, sine * x};
}

template <int N>
struct TurnTable {
  double2 of[N];
  __device__ constexpr TurnTable() : of{} {
    for (int k = 0; k < N; k++) of[k] = turn_of(k, N);
  }
};

// Joins the transforms of the even and of the odd elements, from bin K on.
template <int N, int K = 0, typename Complex>
__device__ __forceinline__ void join_halves(Complex *v) {
  using Real = decltype(v->x + v->y);
  // The larger part of the root is factored out, so that all products fuse with sums.
  constexpr double2 ROOT = turn_of(K, N);
  constexpr bool IS_STEEP = ROOT.y * ROOT.y > ROOT.x * ROOT.x;
  constexpr double FACTOR = IS_STEEP ? ROOT.y : ROOT.x;
  const Complex even = v[K], odd = v[K + N / 2], turned = times_minus_i(odd);
  const Complex most = IS_STEEP ? turned : odd;
  if constexpr (K == 0 || 4 * K == N) {
    v[K] = even + most;
    v[K + N / 2] = minus(even, most);
  } else {
    const Complex part =
        plus_times(most, IS_STEEP ? odd : turned, (Real)((IS_STEEP ? ROOT.x : ROOT.y) / FACTOR));
    v[K] = plus_times(even, part, (Real)FACTOR);
    v[K + N / 2] = plus_times(even, part, (Real)-FACTOR);
  }
  if constexpr (K + 1 < N / 2) join_halves<N, K + 1>(v);
}

// N is an odd number, or twice such a length. Recursion compiles much faster than unrolled loops.
template <int N, int STEP, typename Complex>
__device__ __forceinline__ void transform_into(const Complex *x, Complex *v) {
  using Real = decltype(v->x + v->y);
  constexpr int HALF = N / 2;
  if constexpr (N == 1) {
    *v = *x;
  } else if constexpr (N % 2 == 0) {
    transform_into<HALF, 2 * STEP>(x, v);
    transform_into<HALF, 2 * STEP>(x + STEP, v + HALF);
    join_halves<N>(v);
  } else {
    constexpr TurnTable<N> turns;
    const Complex first = v[0] = x[0];
    Complex sums[HALF], differences[HALF];
    UNROLL for (int j = 0; j < HALF; j++) {
      sums[j] = x[(j + 1) * STEP] + x[(N - 1 - j) * STEP];
      differences[j] = minus(x[(j + 1) * STEP], x[(N - 1 - j) * STEP]);
      v[0] += sums[j];
    }
    UNROLL for (int k = 1; k <= HALF; k++) {
      Complex cosines = first, sines = times(differences[0], (Real)turns.of[k].y);
      UNROLL for (int j = 0; j < HALF; j++) {
        cosines = plus_times(cosines, sums[j], (Real)turns.of[(j + 1) * k % N].x);
        if (j > 0) sines = plus_times(sines, differences[j], (Real)turns.of[(j + 1) * k % N].y);
      }
      v[k] = cosines + times_minus_i(sines);
      v[N - k] = minus(cosines, times_minus_i(sines));
    }
  }
}

template <int N, typename Complex>
__device__ __forceinline__ void butterfly(Complex (&v)[N]) {
  Complex x[N];
  UNROLL for (int k = 0; k < N; k++) x[k] = v[k];
  transform_into<N, 1>(x, v);
}
