#include "ops/interpolation/table.h"

#include <float.h>
#include <inttypes.h>
#include <stdlib.h>

#include "ops/interpolation/spline.h"
#include "os/memory.h"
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
  double span = axis.periodic ? last : last - first;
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
    table.table_scalars *= spline_coefficient_count(method, axis);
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

static double *allocate_doubles(int64_t count, Error *error) {
  return allocate_zeroed((size_t)max64(count, 1) * sizeof(double), error);
}

// Turns [outer][samples][inner] into [outer][coefficients][inner], and frees the former.
static double *solve_axis(const Table *table, const TableAxis *axis, const double *knots,
                          double *values, int64_t outer, Error *error) {
  int64_t nodes = axis->intervals + 1;
  int64_t samples = nodes - axis->periodic;
  int64_t count = spline_coefficient_count(table->method, axis);
  int64_t inner = axis->step;
  if (count == samples) return values;
  double *solved = allocate_doubles(outer * count * inner, error);
  double *line = allocate_doubles(nodes * (1 + SPLINE_WORK_LINES) + count, error);
  for (int64_t index = 0; solved && line && index < outer * inner; index++) {
    const double *from = values + index / inner * samples * inner + index % inner;
    double *to = solved + index / inner * count * inner + index % inner;
    for (int64_t i = 0; i < nodes; i++) line[i] = from[(i < samples ? i : 0) * inner];
    spline_coefficients(table->method, axis, knots, line, line + nodes, line + nodes + count);
    for (int64_t i = 0; i < count; i++) to[i * inner] = line[nodes + i];
  }
  free(line);
  free(values);
  return solved;
}

// Frees the coefficients.
static double *pair_rows(const Table *table, double *coefficients, Error *error) {
  int64_t count = table->count * table->table_scalars;
  int64_t row = table->axes[table->rank - 2].step;
  double *pairs = allocate_doubles(2 * count, error);
  for (int64_t i = 0; pairs && i < count; i++) {
    pairs[2 * i] = coefficients[i];
    if (i + row < count) pairs[2 * i + 1] = coefficients[i + row];
  }
  free(coefficients);
  return pairs;
}

static double *solve_table(Call *call, const Table *table, const double *knots, const Shape *shape,
                           const Operand *values) {
  double *numbers = host_fetch_doubles(call, values);
  for (int a = table->rank - 1; a >= 0 && call->error->status == STATUS_OK; a--) {
    numbers = solve_axis(table, &table->axes[a], knots, numbers,
                         shape_span(shape, 0, shape->rank - table->rank + a), call->error);
  }
  return numbers;
}

static void build(Call *call, const Table *table, const AxisSpec *axes, const Shape *shape,
                  const Operand *values, char *memory) {
  double *knots = allocate_doubles(table->knot_count, call->error);
  if (!knots) return;
  for (int a = 0; a < table->rank; a++) fill_knots(&table->axes[a], &axes[a], knots);
  double *coefficients = solve_table(call, table, knots, shape, values);
  if (table_is_paired(table->rank, method_taps(table->method)) && call->error->status == STATUS_OK)
    coefficients = pair_rows(table, coefficients, call->error);
  if (call->error->status == STATUS_OK &&
      (table->knot_count == 0 ||
       host_send_doubles(call, knots, table->knot_count, FLOAT64, memory))) {
    host_send_doubles(call, coefficients, table_stored_scalars(table), dtype_real(table->dtype),
                      memory + table->knot_count * 8);
  }
  free(coefficients);
  free(knots);
}

Interpolator *table_make(Call *call, Method method, int64_t rank, const AxisSpec *axes, DType dtype,
                         const Shape *shape, Operand *values) {
  if (!check_axes(method, rank, axes, shape, call->error) ||
      !operand_check(call, values, dtype, shape))
    return NULL;
  Table table = describe_table(method, (int)rank, axes, dtype, shape);
  int64_t bytes = table_stored_scalars(&table) * dtype_bytes(dtype_real(dtype));
  Interpolator *made = array_create_in(sizeof *made, call, FLOAT64,
                                       &(Shape){1, {table.knot_count + divide_up(bytes, 8)}});
  if (!made) return NULL;
  made->table = table;
  made->stacked = shape->rank > rank;
  build(call, &table, axes, shape, values, made->memory.data);
  return array_unless_failed(call, &made->memory);
}
