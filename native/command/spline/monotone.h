// The slopes of SciPy's PchipInterpolator, in the form in which a table stores them. A value that
// is not finite splits the line in two. Both back ends compile this header.
#pragma once

#include "command/spline/line.h"

// Only ratios of widths are used, and no secants, which could overflow.
typedef struct {
  bool exists;
  double width;
  double rise;  // times SLOPE_SHARE
} Interval;

SHARED Interval interval_at(const Line *line, int64_t index) {
  const TableAxis *axis = line->axis;
  int64_t i = modulo(index, axis->intervals);
  const double *nodes = line->knots + axis->first_knot;
  double rise = line_value(line, i + 1) * SLOPE_SHARE - line_value(line, i) * SLOPE_SHARE;
  Interval interval = {(axis->periodic || i == index) && isfinite(rise),
                       axis->uniform ? axis->spacing : nodes[i + 1] - nodes[i], rise};
  return interval;
}

SHARED int sign_of(double x) {
  return (x > 0) - (x < 0);
}

// A one-sided estimate from three points, limited so that the end interval stays monotone.
SHARED double end_rise(Interval near, Interval far) {
  if (!far.exists) return near.rise;
  double share = near.width / (near.width + far.width);
  double foreseen = far.rise == 0 ? 0 : far.rise * (near.width / far.width);
  double rise = near.rise + (near.rise - foreseen) * share;
  if (sign_of(rise) != sign_of(near.rise)) return 0;
  return fabs(rise) > 3 * fabs(near.rise) ? 3 * near.rise : rise;
}

// Between two intervals it is Fritsch and Butland's weighted harmonic mean.
SHARED double monotone_slope(const Line *line, int64_t node) {
  Interval before = interval_at(line, node - 1);
  Interval after = interval_at(line, node);
  double reach = node_reach(line->axis, line->knots, node);
  if (!before.exists && !after.exists) return 0;
  if (!before.exists || !after.exists) {
    Interval near = after.exists ? after : before;
    Interval far = interval_at(line, after.exists ? node + 1 : node - 2);
    return end_rise(near, far) * (reach / near.width);
  }
  if (sign_of(before.rise) * sign_of(after.rise) <= 0) return 0;
  double b = before.width / reach;
  double a = after.width / reach;
  return 3 * (a + b) / ((2 * a + b) * b / before.rise + (a + 2 * b) * a / after.rise);
}
