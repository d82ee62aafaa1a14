// The cubic spline through a line, as its second derivatives. Both back ends compile this header.
#pragma once

#include "command/spline/even.h"

// Widths are in units of the mean spacing, so that their squares stay in range on any axis.
// Beyond the ends a periodic axis wraps, and another repeats its end's width.
SHARED double line_width(const Line *line, int64_t interval) {
  if (line->axis->uniform) return 1;
  const double *nodes = line->knots + line->axis->first_knot + line->first;
  interval = clamp64(interval, 0, line->intervals - 1);
  return (nodes[interval + 1] - nodes[interval]) / line->axis->spacing;
}

SHARED double line_secant(const Line *line, int64_t interval) {
  double rise = line_value(line, interval + 1) - line_value(line, interval);
  return line->axis->uniform ? rise : rise / line_width(line, interval);
}

SHARED double line_bend(const Line *line, int64_t node) {
  return 6 * (line_secant(line, node) - line_secant(line, node - 1));
}

// Up to four nodes lie on one polynomial.
SHARED void polynomial_curvatures(const Line *line, Column curvatures) {
  int64_t n = line->intervals;
  double first = n < 2 ? 0 : line_bend(line, 1) / (3 * (line_width(line, 0) + line_width(line, 1)));
  double second =
      n < 3 ? first : line_bend(line, 2) / (3 * (line_width(line, 1) + line_width(line, 2)));
  double change =
      (second - first) / (line_width(line, 0) + line_width(line, 1) + line_width(line, 2));
  ENTRY(curvatures, 0) = first - change * (2 * line_width(line, 0) + line_width(line, 1));
  for (int64_t i = 0; i < n; i++)
    ENTRY(curvatures, i + 1) = ENTRY(curvatures, i) + 3 * change * line_width(line, i);
}

// The second derivative at an end, from the next two. Extrapolating would magnify their rounding
// if the end interval is the wider, so then it comes from the equation at the next node.
SHARED double end_curvature(const Line *line, Column curvatures, int64_t node, int inward) {
  double outer = line_width(line, inward > 0 ? node - 1 : node);
  double inner = line_width(line, inward > 0 ? node : node - 1);
  double near = ENTRY(curvatures, node);
  double far = ENTRY(curvatures, node + inward);
  return outer <= inner
             ? near + outer / inner * (near - far)
             : (line_bend(line, node) - 2 * (outer + inner) * near - inner * far) / outer;
}

// Second derivatives, with the third continuous at the second and the last but one node.
SHARED void not_a_knot_curvatures(const Line *line, Column curvatures, Column upper) {
  int64_t n = line->intervals;
  if (n <= 3) {
    polynomial_curvatures(line, curvatures);
    return;
  }
  // The end values are eliminated, which leaves a diagonally dominant tridiagonal system.
  double head = line_width(line, 0) / line_width(line, 1);
  double tail = line_width(line, n - 1) / line_width(line, n - 2);
  // Each recurrence carries its last values along, which spares a GPU's thread a wait for memory.
  double factor = 0;
  double curvature = 0;
  double secant = line_secant(line, 0);
  for (int64_t i = 1; i < n; i++) {
    double before = line_width(line, i - 1);
    double after = line_width(line, i);
    double diagonal = 2 * (before + after);
    double below = i == 1 ? 0 : i == n - 1 ? before - after * tail : before;
    double above = i == n - 1 ? 0 : i == 1 ? after - before * head : after;
    if (i == 1) diagonal += before * (1 + head);
    if (i == n - 1) diagonal += after * (1 + tail);
    double pivot = diagonal - below * factor;
    double next_secant = line_secant(line, i);
    ENTRY(upper, i) = factor = above / pivot;
    ENTRY(curvatures, i) = curvature = (6 * (next_secant - secant) - below * curvature) / pivot;
    secant = next_secant;
  }
  for (int64_t i = n - 2; i >= 1; i--)
    ENTRY(curvatures, i) = curvature = ENTRY(curvatures, i) - ENTRY(upper, i) * curvature;
  ENTRY(curvatures, 0) = end_curvature(line, curvatures, 1, 1);
  ENTRY(curvatures, n) = end_curvature(line, curvatures, n - 1, -1);
}

// The cyclic system (1, 4, 1) factors into two first-order recurrences, one each way round. Each
// starts from its geometric series, which has died out after POLE_TERMS.
SHARED void periodic_curvatures(const Line *line, Column curvatures, Column forward) {
  int64_t n = line->intervals;
  double sum = 0;
  for (int64_t i = -POLE_TERMS; i < n; i++) {
    sum = line_bend(line, i) + POLE * sum;
    if (i >= 0) ENTRY(forward, i) = sum;
  }
  sum = 0;
  for (int64_t i = n + POLE_TERMS; i >= 0; i--) {
    sum = POLE * (sum - ENTRY(forward, i % n));
    if (i <= n) ENTRY(curvatures, i) = sum;
  }
}

// From the narrower side, where less cancels.
SHARED double cubic_slope(const Line *line, Column curvatures, int64_t i) {
  double before = line_width(line, i - 1);
  double after = line_width(line, i);
  return i == line->intervals || (i > 0 && before < after)
             ? line_secant(line, i - 1) +
                   before * (2 * ENTRY(curvatures, i) + ENTRY(curvatures, i - 1)) / 6
             : line_secant(line, i) -
                   after * (2 * ENTRY(curvatures, i) + ENTRY(curvatures, i + 1)) / 6;
}

// A power of two that brings the largest value near 1, or NaN if one is not finite.
SHARED double line_scale(const Line *line) {
  double largest = 0x1p-1022;
  bool finite = true;
  for (int64_t i = 0; i <= line->intervals; i++) {
    double size = fabs(line_value(line, i));
    finite &= size < INFINITY;
    largest = size > largest ? size : largest;
  }
  return finite ? ldexp(1.0, -ilogb(largest)) : NAN;
}
