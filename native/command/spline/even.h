// The B-spline coefficients of a cubic on a long, even axis. Both back ends compile this header.
//
// Coefficient i is sqrt(3) times the sum of POLE^|k| f[i + k]: two running sums, one from each
// side. They forget so fast that any piece can start its own. At a not-a-knot end, the second
// node's coefficient follows from three values, and that starts the sum from that side.
#pragma once

#include "command/spline/line.h"

#define POLE (-0.26794919243112270647)  // sqrt(3) - 2
#define ROOT_OF_3 1.73205080756887729353
// The values' scale, at which the sums cannot overflow.
#define EVEN_SCALE 0.125
enum { POLE_TERMS = 40, EVEN_PIECE = 16 };

SHARED bool axis_is_long_and_even(const TableAxis *axis) {
  return axis->uniform && axis->intervals > POLE_TERMS + 2;
}

// Up to `node`, from `first` on, in steps of `side`.
SHARED_HOT double continued_sum(const Line *line, double sum, int64_t first, int64_t node,
                                int side) {
  enum { AT_ONCE = 8 };
  for (; (node - first) * side >= AT_ONCE - 1; first += (int64_t)AT_ONCE * side) {
    double values[AT_ONCE];
    line_values(line, first, side, AT_ONCE, values);
    UNROLL for (int k = 0; k < AT_ONCE; k++) sum = values[k] + POLE * sum;
  }
  for (; (node - first) * side >= 0; first += side) sum = line_value(line, first) + POLE * sum;
  return sum;
}

// `side` is 1 at the axis's start, and -1 at its end.
SHARED int64_t second_node(const Line *line, int side) {
  return side > 0 ? 1 : line->intervals - 1;
}

SHARED double second_coefficient(const Line *line, int side) {
  int64_t node = second_node(line, side);
  double value = line_value(line, node);
  return value - (line_value(line, node - 1) - 2 * value + line_value(line, node + 1)) / 6;
}

SHARED_COLD double running_sum(const Line *line, int64_t node, int side) {
  int64_t second = second_node(line, side);
  if (line->axis->periodic || (node - second) * side >= POLE_TERMS)
    return continued_sum(line, 0, node - (int64_t)(POLE_TERMS - 1) * side, node, side);
  double from_afar =
      continued_sum(line, 0, second + (int64_t)(POLE_TERMS - 1) * side, second, -side);
  double at_second =
      second_coefficient(line, side) / ROOT_OF_3 + line_value(line, second) - from_afar;
  return continued_sum(line, at_second, second + side, node, side);
}

// The two beyond the second node's, which make the spline meet the last two values.
SHARED void finish_end(const Line *line, int side, Column out) {
  int64_t second = second_node(line, side);
  int64_t third = second + side;
  double inner = ROOT_OF_3 * (running_sum(line, third, 1) + running_sum(line, third, -1) -
                              line_value(line, third));
  double here = second_coefficient(line, side);
  double end = 6 * (line_value(line, second) - here) + (here - inner) + here;
  double beyond = 6 * (line_value(line, second - side) - end) + (end - here) + end;
  ENTRY(out, second - side + 1) = end / EVEN_SCALE;
  ENTRY(out, second - side - side + 1) = beyond / EVEN_SCALE;
}

// Those that running sums give: all on a periodic axis, and else from the second node to the last
// but one.
SHARED int64_t summed_nodes(const TableAxis *axis) {
  return axis->intervals + (axis->periodic ? 3 : -1);
}

// Gives false if a value is not finite.
SHARED bool solve_even_piece(Line line, int64_t piece, Column out) {
  const bool periodic = line.axis->periodic;
  // The last piece ends with the line, and skips what the one before has done.
  int64_t start = min64(piece * EVEN_PIECE, summed_nodes(line.axis) - EVEN_PIECE);
  int skipped = (int)(piece * EVEN_PIECE - start);
  int64_t first = start + (periodic ? -1 : 1);
  line.scale = EVEN_SCALE;
  double values[EVEN_PIECE];
  double rising[EVEN_PIECE];
  rising[0] = running_sum(&line, first, 1);
  double falling = running_sum(&line, first + EVEN_PIECE - 1, -1);
  line_values(&line, first, 1, EVEN_PIECE, values);
  UNROLL for (int k = 1; k < EVEN_PIECE; k++) rising[k] = values[k] + POLE * rising[k - 1];
  UNROLL for (int k = EVEN_PIECE - 1; k >= 0; k--) {
    if (k < EVEN_PIECE - 1) falling = values[k] + POLE * falling;
    if (k >= skipped)
      ENTRY(out, first + k + 1) = (rising[k] + falling - values[k]) * (ROOT_OF_3 / EVEN_SCALE);
  }
  if (!periodic && piece == 0) finish_end(&line, 1, out);
  if (!periodic && (piece + 1) * EVEN_PIECE >= summed_nodes(line.axis)) finish_end(&line, -1, out);
  return fabs(rising[0] + falling) < INFINITY;
}
