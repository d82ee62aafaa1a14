#include "core/spline.h"

#include <string.h>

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

// Second derivatives, with the third continuous at the second and the last but one node.
static void not_a_knot_curvatures(const Line *line, double *curvatures, double *upper) {
  int64_t n = line->intervals;
  if (n < 3) {  // a line or a parabola
    double constant = n == 1 ? 0 : bend(line, 1) / (3 * (width(line, 0) + width(line, 1)));
    for (int64_t i = 0; i <= n; i++) curvatures[i] = constant;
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
  curvatures[0] = curvatures[1] + head * (curvatures[1] - curvatures[2]);
  curvatures[n] = curvatures[n - 1] + tail * (curvatures[n - 1] - curvatures[n - 2]);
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

// A B-spline coefficient is the cubic's polar form at three neighbouring knots.
static void cubic_coefficients(const Line *line, double *coefficients, double *work) {
  int64_t n = line->intervals;
  double *curvatures = work;
  (line->axis->periodic ? periodic_curvatures : not_a_knot_curvatures)(line, curvatures,
                                                                       work + n + 1);
  for (int64_t i = 0; i <= n; i++) {
    double before = width(line, i - 1);
    double after = width(line, i);
    double slope = i < n
                       ? secant(line, i) - after * (2 * curvatures[i] + curvatures[i + 1]) / 6
                       : secant(line, i - 1) + before * (2 * curvatures[i] + curvatures[i - 1]) / 6;
    double value = line->values[i];
    coefficients[i + 1] = value + (after - before) * slope / 3 - before * after * curvatures[i] / 6;
    if (i == 0) coefficients[0] = value - before * slope + before * before * curvatures[i] / 3;
    if (i == n) coefficients[n + 2] = value + after * slope + after * after * curvatures[i] / 3;
  }
}

static int sign_of(double x) {
  return (x > 0) - (x < 0);
}

// A one-sided estimate from three points, limited so that the end interval stays monotone.
static double end_slope(const Line *line, int64_t end, int64_t next) {
  double near = secant(line, end);
  if (line->intervals == 1) return near;
  double far = secant(line, next);
  double slope = near + (near - far) * width(line, end) / (width(line, end) + width(line, next));
  if (sign_of(slope) != sign_of(near)) return 0;
  return sign_of(near) != sign_of(far) && fabs(slope) > 3 * fabs(near) ? 3 * near : slope;
}

// Fritsch and Butland's weighted harmonic mean, as in SciPy's PchipInterpolator.
static double monotone_slope(const Line *line, int64_t node) {
  if (!line->axis->periodic && node == 0) return end_slope(line, 0, 1);
  if (!line->axis->periodic && node == line->intervals) return end_slope(line, node - 1, node - 2);
  double before = secant(line, node - 1);
  double after = secant(line, node);
  if (sign_of(before) * sign_of(after) <= 0) return 0;
  double weight_before = 2 * width(line, node) + width(line, node - 1);
  double weight_after = width(line, node) + 2 * width(line, node - 1);
  return (weight_before + weight_after) / (weight_before / before + weight_after / after);
}

int64_t spline_coefficient_count(Method method, const TableAxis *axis) {
  int64_t nodes = axis->intervals + 1;
  return method == METHOD_CUBIC ? nodes + 2 : method == METHOD_MONOTONE ? 2 * nodes : nodes;
}

void spline_coefficients(Method method, const TableAxis *axis, const double *knots,
                         const double *values, double *coefficients, double *work) {
  if (axis->intervals < 1) __builtin_unreachable();
  Line line = {axis, knots, values, axis->intervals};
  if (method == METHOD_CUBIC) {
    cubic_coefficients(&line, coefficients, work);
  } else if (method == METHOD_MONOTONE) {
    for (int64_t node = 0; node <= axis->intervals; node++) {
      coefficients[2 * node] = values[node];
      coefficients[2 * node + 1] = monotone_slope(&line, node);
    }
  } else {
    memcpy(coefficients, values, (size_t)(axis->intervals + 1) * sizeof(double));
  }
}
