// Bessel functions of the first kind, of order 0 or 1, and the modified one of order 0. CUDA's own
// lose three digits beyond 8, so both back ends compile this header.
#pragma once

#include "base/numbers.h"
#include "os/special.h"

// Miller's method: recur down from an order at which J is negligible, and scale the result so that
// J0 + 2 (J2 + J4 + ...) is 1.
SHARED_HOT double bessel_by_recurrence(int order, double x) {
  double step = 2 / x;
  double even = 1;
  double odd = 0;
  double sum = 0;
  for (int n = 64; n > 0; n -= 2) {
    sum += even;
    odd = n * step * even - odd;
    even = (n - 1) * step * odd - even;
  }
  return (order ? odd : even) / (even + 2 * sum);
}

// Hankel's expansion. From 25 on, its terms fall below rounding before they start to grow.
SHARED_HOT double bessel_by_expansion(int order, double x) {
  double inverse = 1 / x;
  double term = 1;
  double sums[2] = {1, 0};
  UNROLL for (int k = 1; k <= 20; k++) {
    term *= (4 * order - (2 * k - 1) * (2 * k - 1)) / (k % 2 ? 8.0 * k : -8.0 * k) * inverse;
    sums[k % 2] += term;
  }
  double plus = sin(x) + cos(x);
  double minus = sin(x) - cos(x);
  return sqrt(inverse / PI) *
         (order ? sums[0] * minus + sums[1] * plus : sums[0] * plus - sums[1] * minus);
}

SHARED_HOT double bessel(int order, double x) {
  double size = fabs(x);
  if (size < 8) return order ? system_j1(x) : system_j0(x);
  double value = size < 25          ? bessel_by_recurrence(order, size)
                 : size == INFINITY ? 0
                                    : bessel_by_expansion(order, size);
  return order && x < 0 ? -value : value;
}

// For x >= 0. The power series has no cancellation, and from 25 on the asymptotic one serves.
SHARED_HOT double bessel_i0(double x) {
  double term = 1;
  double sum = 1;
  for (int k = 1; term > 1e-17 * sum; k++) {
    term *= x < 25 ? x * x / (4 * k * k) : (2 * k - 1) * (2 * k - 1) / (8 * k * x);
    sum += term;
  }
  return x < 25 ? sum : x == INFINITY ? x : exp(x / 2) * (sum / sqrt(2 * PI * x)) * exp(x / 2);
}
