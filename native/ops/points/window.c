#include "ops/points/window.h"

#include <float.h>

#include "os/system.h"

// The weight at a distance, in cells, of less than half the width.
typedef long double (*Profile)(int width, long double distance);

// Interpolates each cell's piece at Chebyshev's nodes, by Newton's form.
static Window fit(Profile profile, int width, int terms) {
  unsigned precision_before = system_enter_full_precision();
  Window window = {width, terms, {{0}}};
  long double nodes[MAX_WINDOW_TERMS];
  for (int i = 0; i < terms; i++) nodes[i] = cosl(PI * (i + 0.5L) / terms);
  for (int cell = 0; cell < width; cell++) {
    long double c[MAX_WINDOW_TERMS];
    for (int i = 0; i < terms; i++) c[i] = profile(width, (nodes[i] + width - 1) / 2 - cell);
    for (int level = 1; level < terms; level++) {
      for (int i = terms - 1; i >= level; i--)
        c[i] = (c[i] - c[i - 1]) / (nodes[i] - nodes[i - level]);
    }
    for (int level = terms - 2; level >= 0; level--) {
      for (int i = level; i < terms - 1; i++) c[i] -= nodes[level] * c[i + 1];
    }
    for (int i = 0; i < terms; i++) window.coefficients[terms - 1 - i][cell] = (double)c[i];
  }
  system_leave_full_precision(precision_before);
  return window;
}

// De Boor's recurrence, from the boxes that the spline spans.
static long double spline(int order, long double distance) {
  long double x = distance + order / 2.0L;
  long double values[MAX_SPLINE_ORDER + 1] = {0};
  values[(int)x] = 1;
  for (int n = 2; n <= order; n++) {
    for (int i = 0; i + n <= order; i++)
      values[i] = ((x - i) * values[i] + (i + n - x) * values[i + 1]) / (n - 1);
  }
  return values[0];
}

Window spline_window(int order) {
  return fit(spline, order, order);
}

// I0 of the root of `square`.
static long double bessel_i0(long double square) {
  long double sum = 1;
  long double term = 1;
  for (int k = 1; term > sum * LDBL_EPSILON; k++) {
    term *= square / (4 * k * k);
    sum += term;
  }
  return sum;
}

// From Beatty, Nishimura and Pauly, IEEE Transactions on Medical Imaging 24 (2005).
static double kaiser_beta_squared(int width) {
  return PI * PI * (0.5625 * width * width - 0.8);
}

static long double kaiser(int width, long double distance) {
  long double z = 2 * distance / width;
  return bessel_i0(kaiser_beta_squared(width) * (1 - z * z)) /
         bessel_i0(kaiser_beta_squared(width));
}

// At points on a regular grid, the errors of the axes add in step. Only the two narrowest windows
// are then worse at the constant mode than they are at any mode for scattered points.
static bool is_too_narrow(int width, double tolerance, int rank) {
  double constant_mode = width == 2 ? 0.11 : width == 3 ? 0.009 : 0;
  // A fit to the error of the worst mode along one axis, for widths from 2 to 14.
  return 4 * pow(0.12, width) * sqrt(rank) > 2.5 * tolerance ||
         pow(1 + constant_mode, rank) - 1 > 3 * tolerance;
}

Window kaiser_window(double tolerance, int rank) {
  int width = 2;
  while (width < MAX_WINDOW_WIDTH && is_too_narrow(width, tolerance, rank)) width++;
  // More terms leave that error as it is.
  return fit(kaiser, width, width + (width < 7));
}

void kaiser_corrections(int width, int64_t length, int64_t count, double *factors) {
  unsigned precision_before = system_enter_full_precision();
  double scale = (double)bessel_i0(kaiser_beta_squared(width)) / width;
  system_leave_full_precision(precision_before);
  for (int64_t k = 0; k < count; k++) {
    double angle = PI * width * (double)k / (double)length;
    double s = sqrt(kaiser_beta_squared(width) - angle * angle);
    factors[k] = scale * s / sinh(s);
  }
}

Window window_slope(const Window *window) {
  Window slope = {window->width, window->terms, {{0}}};
  for (int term = 1; term < window->terms; term++) {
    for (int cell = 0; cell < window->width; cell++)
      slope.coefficients[term][cell] =
          2 * (window->terms - term) * window->coefficients[term - 1][cell];
  }
  return slope;
}
