// The parts of complex functions where the plain formula overflows, vanishes or meets an infinity.
// The results are those of C99's Annex G, and so NumPy's. Both back ends compile this header.
#pragma once

#include "base/numbers.h"

// growth * wave, where growth is exp(x), or else sinh(x) or cosh(x), and wave is a sine or cosine.
SHARED_COLD double extreme_growth(double growth, double x, double wave, bool hyperbolic,
                                  bool cosine) {
  if (wave == 0) return copysign(1.0, growth) * wave;
  if (wave != wave) {
    bool needs_no_angle = isinf(x) || (hyperbolic && growth == 0);
    return needs_no_angle && (cosine || growth == 0) ? growth : wave;
  }
  double quarter = exp((hyperbolic ? fabs(x) : x) / 4);
  return wave * quarter * copysign(hyperbolic ? 0.5 : 1.0, growth) * quarter * quarter * quarter;
}

// The larger part of the square root of x + iy.
SHARED_COLD double extreme_root(double x, double y) {
  if (isinf(y)) return fabs(y);
  double scale = fmax(fabs(x), fabs(y)) > 1 ? 0x1p-2 : 0x1p108;
  return sqrt((hypot(x * scale, y * scale) + fabs(x * scale)) / 2) / sqrt(scale);
}

// log |x + iy|
SHARED_COLD double extreme_log(double x, double y) {
  double scale = fmax(fabs(x), fabs(y)) > 1 ? 0x1p-1 : 0x1p54;
  return log(hypot(x * scale, y * scale)) - log(scale);
}

// A part of (x + iy)^n by repeated squaring, which is exact where the products are.
SHARED_COLD double whole_power(double x, double y, double n, bool imaginary) {
  double re = 1;
  double im = 0;
  for (int bits = (int)fabs(n); bits > 0; bits /= 2) {
    if (bits % 2) {
      double next = re * x - im * y;
      im = re * y + im * x;
      re = next;
    }
    double square = x * x - y * y;
    y *= 2 * x;
    x = square;
  }
  if (n > 0) return imaginary ? im : re;
  double length = hypot(re, im);
  return (imaginary ? -im : re) / length / length;
}
