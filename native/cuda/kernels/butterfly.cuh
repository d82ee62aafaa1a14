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

// N is 1, an odd number, or twice such a length.
template <int N, typename Complex>
__device__ __forceinline__ void butterfly(Complex (&v)[N]) {
  using Real = decltype(v[0].x + v[0].y);
  constexpr TurnTable<N> turns;
  constexpr int HALF = N / 2;
  if constexpr (N % 2 == 0) {
    Complex even[HALF], odd[HALF];
    UNROLL for (int k = 0; k < HALF; k++) {
      even[k] = v[2 * k];
      odd[k] = v[2 * k + 1];
    }
    butterfly(even);
    butterfly(odd);
    UNROLL for (int k = 0; k < HALF; k++) {
      // The larger part of the root is factored out, so that all products fuse with sums.
      const double2 root = turns.of[k];
      const bool is_steep = root.y * root.y > root.x * root.x;
      const Complex turned = times_minus_i(odd[k]), most = is_steep ? turned : odd[k];
      if (k == 0 || 4 * k == N) {
        v[k] = even[k] + most;
        v[k + HALF] = minus(even[k], most);
        continue;
      }
      const double factor = is_steep ? root.y : root.x;
      const Complex part = plus_times(most, is_steep ? odd[k] : turned,
                                      (Real)((is_steep ? root.x : root.y) / factor));
      v[k] = plus_times(even[k], part, (Real)factor);
      v[k + HALF] = plus_times(even[k], part, (Real)-factor);
    }
  } else if constexpr (N > 1) {
    const Complex first = v[0];
    Complex sums[HALF], differences[HALF];
    UNROLL for (int j = 0; j < HALF; j++) {
      sums[j] = v[j + 1] + v[N - 1 - j];
      differences[j] = minus(v[j + 1], v[N - 1 - j]);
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
