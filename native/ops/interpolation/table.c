#include "ops/interpolation/table.h"

#include <float.h>
#include <inttypes.h>

#include "ops/interpolation/update.h"
#include "runtime/transfer/host_copy.h"

#define MAX_SWING 8

static bool check_axes(Method method, int64_t rank, const AxisSpec *axes, const Shape *shape,
                       Error *error) {
  if (rank < 1 || rank > MAX_TABLE_RANK)
    return REFUSE(error, "axes: needed 1 to 3, given %" PRId64, rank);
  if (method == METHOD_MONOTONE && rank > 1)
    return REFUSE(error, "axes: MONOTONE needs 1 axis, given %" PRId64, rank);
  Shape needed = {.rank = (int)rank};
  bool fits = shape->rank == rank || shape->rank == rank + 1;
  for (int axis = 0; axis < rank; axis++) {
    if (!axis_check(&axes[axis], error)) return false;
    needed.dims[axis] = axes[axis].samples;
    fits = fits && shape->dims[shape->rank - rank + axis] == axes[axis].samples;
  }
  return fits ||
         REFUSE(error, "values: the axes need shape %s, or a stack of such tables, given %s",
                shape_text(&needed).text, shape_text(shape).text);
}

// A spline carries a narrow interval's steepness into wide ones, at least halving it at each node.
// Where it can swing far beyond the values, B-splines would lose them to cancellation.
static bool can_swing(const AxisSpec *given) {
  const double *nodes = given->numbers;
  int64_t intervals = given->samples - 1;
  for (int backwards = 0; backwards < 2; backwards++) {
    double narrowest = INFINITY;
    for (int64_t n = 0; n < intervals; n++) {
      int64_t i = backwards ? intervals - 1 - n : n;
      double width = fabs(nodes[i + 1] - nodes[i]);
      narrowest = fmin(width, 2 * narrowest);
      if (width > MAX_SWING * narrowest || width < 1e-300 || width > 1e290) return true;
    }
  }
  return false;
}

static TableAxis describe_axis(Method method, const AxisSpec *given, int64_t *knot_count) {
  TableAxis axis = {.periodic = given->kind == AXIS_PERIODIC, .uniform = given->kind != AXIS_NODES};
  double first = given->numbers[0];
  double last = given->numbers[axis.uniform ? 1 : given->samples - 1];
  double span = axis_span(given);
  axis.intervals = given->samples - !axis.periodic;
  axis.sign = span < 0 ? -1 : 1;
  axis.first = axis.sign * first;
  axis.last = axis.sign * (axis.periodic ? first + span : last);
  axis.span = fabs(span);
  axis.spacing = axis.span / (double)axis.intervals;
  axis.hermite =
      method == METHOD_MONOTONE || (method == METHOD_CUBIC && !axis.uniform && can_swing(given));
  if (axis.uniform) {
    axis.slack = 4 * DBL_EPSILON * (fmax(fabs(axis.first), fabs(axis.last)) / axis.spacing);
  } else {
    axis.first_knot = *knot_count + EXTRA_KNOTS;
    *knot_count += given->samples + 2 * (int64_t)EXTRA_KNOTS;
  }
  return axis;
}

static Table describe_table(Method method, int rank, const AxisSpec *axes, DType dtype,
                            const Shape *shape) {
  Table table = {.method = method,
                 .dtype = dtype,
                 .rank = rank,
                 .count = shape->rank > rank ? shape->dims[0] : 1,
                 .table_scalars = dtype_parts(dtype)};
  for (int a = rank - 1; a >= 0; a--) {
    TableAxis *axis = &table.axes[a];
    *axis = describe_axis(method, &axes[a], &table.knot_count);
    axis->step = table.table_scalars;
    table.table_scalars *= coefficient_count(method, axis);
  }
  table.knot_count = round_up(table.knot_count, 2);  // the coefficients are read in aligned pairs
  return table;
}

static void fill_knots(const TableAxis *axis, const AxisSpec *given, double *knots) {
  if (axis->uniform) return;
  double *nodes = knots + axis->first_knot;
  int64_t last = axis->intervals;
  for (int64_t i = 0; i <= last; i++) nodes[i] = axis->sign * given->numbers[i];
  for (int i = 1; i <= EXTRA_KNOTS; i++) {
    nodes[-i] = nodes[0] - i * (nodes[1] - nodes[0]);
    nodes[last + i] = nodes[last] + i * (nodes[last] - nodes[last - 1]);
  }
}

static bool send_knots(Call *call, const Table *table, const AxisSpec *axes, char *memory) {
  if (table->knot_count == 0) return true;
  double *knots = HOST_SCRATCH(call, double, table->knot_count);
  for (int a = 0; knots && a < table->rank; a++) fill_knots(&table->axes[a], &axes[a], knots);
  return knots && host_send_doubles(call, knots, table->knot_count, FLOAT64, memory);
}

Interpolator *table_make(Call *call, Method method, int64_t rank, const AxisSpec *axes, DType dtype,
                         const Shape *shape, Operand *values) {
  if (!check_axes(method, rank, axes, shape, call->error) ||
      !operand_check(call, values, dtype, shape))
    return NULL;
  Table table = describe_table(method, (int)rank, axes, dtype, shape);
  Interpolator *made = array_create_in(sizeof *made, call, FLOAT64,
                                       &(Shape){1, {divide_up(table_bytes(&table), 8)}});
  if (!made) return NULL;
  made->table = table;
  made->stacked = shape->rank > rank;
  made->shape = *shape;
  if (send_knots(call, &table, axes, made->memory.data)) table_update(call, made, values);
  return array_unless_failed(call, &made->memory);
}
