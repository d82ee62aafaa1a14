#include "ops/interpolation/spline.h"

#include <float.h>
#include <string.h>

#include "ops/interpolation/monotone.h"

// Widths are in units of the mean spacing, so that their squares stay in range on any axis.
typedef struct {
  const TableAxis *axis;
  const double *knots, *values;
  int64_t intervals;
} Line;

// Beyond the ends a periodic axis wraps, and another repeats its end's width.
static double width(const Line *line, int64_t interval) {
  if (line->axis->uniform) return 1;
  const double *nodes = line->knots + line->axis->first_knot;
  interval = clamp64(interval, 0, line->intervals - 1);
  return (nodes[interval + 1] - nodes[interval]) / line->axis->spacing;
}

static double secant(const Line *line, int64_t interval) {
  if (interval < 0 || interval >= line->intervals) interval = modulo(interval, line->intervals);
  return (line->values[interval + 1] - line->values[interval]) / width(line, interval);
}

static double bend(const Line *line, int64_t node) {
  return 6 * (secant(line, node) - secant(line, node - 1));
}

// Up to four nodes lie on one polynomial.
static void polynomial_curvatures(const Line *line, double *curvatures) {
  int64_t n = line->intervals;
  double first = n < 2 ? 0 : bend(line, 1) / (3 * (width(line, 0) + width(line, 1)));
  double second = n < 3 ? first : bend(line, 2) / (3 * (width(line, 1) + width(line, 2)));
  double change = (second - first) / (width(line, 0) + width(line, 1) + width(line, 2));
  curvatures[0] = first - change * (2 * width(line, 0) + width(line, 1));
  for (int64_t i = 0; i < n; i++) curvatures[i + 1] = curvatures[i] + 3 * change * width(line, i);
}

// The second derivative at an end, from the next two. Extrapolating would magnify their rounding
// if the end interval is the wider, so then it comes from the equation at the next node.
static double end_curvature(const Line *line, const double *curvatures, int64_t node, int inward) {
  double outer = width(line, inward > 0 ? node - 1 : node);
  double inner = width(line, inward > 0 ? node : node - 1);
  double near = curvatures[node];
  double far = curvatures[node + inward];
  return outer <= inner ? near + outer / inner * (near - far)
                        : (bend(line, node) - 2 * (outer + inner) * near - inner * far) / outer;
}

// Second derivatives, with the third continuous at the second and the last but one node.
static void not_a_knot_curvatures(const Line *line, double *curvatures, double *upper) {
  int64_t n = line->intervals;
  if (n <= 3) {
    polynomial_curvatures(line, curvatures);
    return;
  }
  // The end values are eliminated, which leaves a diagonally dominant tridiagonal system.
  double head = width(line, 0) / width(line, 1);
  double tail = width(line, n - 1) / width(line, n - 2);
  upper[0] = curvatures[0] = 0;
  for (int64_t i = 1; i < n; i++) {
    double before = width(line, i - 1);
    double after = width(line, i);
    double diagonal = 2 * (before + after);
    double below = i == 1 ? 0 : i == n - 1 ? before - after * tail : before;
    double above = i == n - 1 ? 0 : i == 1 ? after - before * head : after;
    if (i == 1) diagonal += before * (1 + head);
    if (i == n - 1) diagonal += after * (1 + tail);
    double pivot = diagonal - below * upper[i - 1];
    upper[i] = above / pivot;
    curvatures[i] = (bend(line, i) - below * curvatures[i - 1]) / pivot;
  }
  for (int64_t i = n - 2; i >= 1; i--) curvatures[i] -= upper[i] * curvatures[i + 1];
  curvatures[0] = end_curvature(line, curvatures, 1, 1);
  curvatures[n] = end_curvature(line, curvatures, n - 1, -1);
}

// The cyclic system (1, 4, 1) factors into two first-order recurrences, one each way round. Each
// starts from its geometric series, which has died out after this many terms.
static void periodic_curvatures(const Line *line, double *curvatures, double *forward) {
  const int64_t terms = 40;
  const double pole = -0.26794919243112270647;  // sqrt(3) - 2
  int64_t n = line->intervals;
  double sum = 0;
  for (int64_t i = -terms; i < n; i++) {
    sum = bend(line, i) + pole * sum;
    if (i >= 0) forward[i] = sum;
  }
  sum = 0;
  for (int64_t i = n + terms; i >= 0; i--) {
    sum = pole * (sum - forward[i % n]);
    if (i <= n) curvatures[i] = sum;
  }
}

// From the narrower side, where less cancels.
static double cubic_slope(const Line *line, const double *curvatures, int64_t i) {
  double before = width(line, i - 1);
  double after = width(line, i);
  return i == line->intervals || (i > 0 && before < after)
             ? secant(line, i - 1) + before * (2 * curvatures[i] + curvatures[i - 1]) / 6
             : secant(line, i) - after * (2 * curvatures[i] + curvatures[i + 1]) / 6;
}

// A B-spline coefficient is the cubic's polar form at three neighbouring knots.
static void b_spline_coefficients(const Line *line, const double *curvatures,
                                  double *coefficients) {
  int64_t n = line->intervals;
  for (int64_t i = 0; i <= n; i++) {
    double before = width(line, i - 1);
    double after = width(line, i);
    double slope = cubic_slope(line, curvatures, i);
    double value = line->values[i];
    coefficients[i + 1] = value + (after - before) * slope / 3 - before * after * curvatures[i] / 6;
    if (i == 0) coefficients[0] = value - before * slope + before * before * curvatures[i] / 3;
    if (i == n) coefficients[n + 2] = value + after * slope + after * after * curvatures[i] / 3;
  }
}

// A power of two near the largest value, or NaN if one is not finite.
static double unit_of(const double *values, int64_t count) {
  double largest = DBL_MIN;
  for (int64_t i = 0; i < count; i++) {
    if (!isfinite(values[i])) return NAN;
    if (fabs(values[i]) > largest) largest = fabs(values[i]);
  }
  return ldexp(1, ilogb(largest));
}

// Every value bears on every coefficient, so one that is not finite makes them all NaN.
static void cubic_coefficients(const TableAxis *axis, const double *knots, const double *values,
                               double *coefficients, double *work) {
  int64_t nodes = axis->intervals + 1;
  double unit = unit_of(values, nodes);
  for (int64_t i = 0; i < nodes; i++) work[i] = values[i] * (1 / unit);
  Line line = {axis, knots, work, axis->intervals};
  double *curvatures = work + nodes;
  (axis->periodic ? periodic_curvatures : not_a_knot_curvatures)(&line, curvatures,
                                                                 work + 2 * nodes);
  if (!axis->hermite) {
    b_spline_coefficients(&line, curvatures, coefficients);
    for (int64_t i = 0; i < nodes + 2; i++) coefficients[i] *= unit;
    return;
  }
  for (int64_t i = 0; i < nodes; i++) {
    double reach = node_reach(axis, knots, i) / axis->spacing;
    coefficients[2 * i] = isnan(unit) ? unit : values[i];
    coefficients[2 * i + 1] = cubic_slope(&line, curvatures, i) * reach * SLOPE_SHARE * unit;
  }
}

int64_t spline_coefficient_count(Method method, const TableAxis *axis) {
  int64_t nodes = axis->intervals + 1;
  return axis->hermite ? 2 * nodes : method == METHOD_CUBIC ? nodes + 2 : nodes;
}

void spline_coefficients(Method method, const TableAxis *axis, const double *knots,
                         const double *values, double *coefficients, double *work) {
  if (axis->intervals < 1) __builtin_unreachable();
  if (method == METHOD_CUBIC) {
    cubic_coefficients(axis, knots, values, coefficients, work);
  } else if (method == METHOD_MONOTONE) {
    for (int64_t node = 0; node <= axis->intervals; node++) {
      coefficients[2 * node] = values[node];
      coefficients[2 * node + 1] = monotone_slope(axis, knots, values, node);
    }
  } else {
    memcpy(coefficients, values, (size_t)(axis->intervals + 1) * sizeof(double));
  }
}
