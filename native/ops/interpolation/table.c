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

static TableSpec describe_table(Method method, int rank, const AxisSpec *axes, DType dtype,
                                const Shape *shape) {
  bool stacked = shape->rank > rank;
  TableSpec spec = {.table = {.method = method,
                              .dtype = dtype,
                              .rank = rank,
                              .count = stacked ? shape->dims[0] : 1,
                              .table_scalars = dtype_parts(dtype)},
                    .stacked = stacked};
  for (int a = rank - 1; a >= 0; a--) {
    TableAxis *axis = &spec.table.axes[a];
    *axis = describe_axis(method, &axes[a], &spec.knot_count);
    axis->step = spec.table.table_scalars;
    spec.table.table_scalars *= spline_coefficient_count(method, axis);
  }
  spec.knot_count = round_up(spec.knot_count, 2);  // the coefficients are read in aligned pairs
  return spec;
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

static Array *build(Call *call, const TableSpec *spec, const AxisSpec *axes, const Shape *shape,
                    const Operand *values) {
  const Table *table = &spec->table;
  DType precision = dtype_real(table->dtype);
  bool paired = table_is_paired(table->rank, method_taps(table->method));
  int64_t scalars = table->count * table->table_scalars * (paired ? 2 : 1);
  Shape size = {1, {spec->knot_count + divide_up(scalars * dtype_bytes(precision), 8)}};
  Array *array = array_create(call, FLOAT64, &size);
  double *knots = array ? allocate_doubles(spec->knot_count, call->error) : NULL;
  if (!knots) return array;
  for (int a = 0; a < table->rank; a++) fill_knots(&table->axes[a], &axes[a], knots);
  double *coefficients = solve_table(call, table, knots, shape, values);
  if (paired && call->error->status == STATUS_OK)
    coefficients = pair_rows(table, coefficients, call->error);
  if (call->error->status == STATUS_OK &&
      (spec->knot_count == 0 ||
       host_send_doubles(call, knots, spec->knot_count, FLOAT64, array->data))) {
    host_send_doubles(call, coefficients, scalars, precision, array->data + spec->knot_count * 8);
  }
  free(coefficients);
  free(knots);
  return array;
}

Array *table_make(Device *device, Method method, int64_t rank, const AxisSpec *axes, DType dtype,
                  const Shape *shape, Operand *values, TableSpec *spec, Error *error) {
  Call call;
  if (!call_begin(&call, device, NEEDS_HOST, error)) return NULL;
  Array *array = NULL;
  if (check_axes(method, rank, axes, shape, error) && operand_check(&call, values, dtype, shape)) {
    *spec = describe_table(method, (int)rank, axes, dtype, shape);
    array = build(&call, spec, axes, shape, values);
  }
  return call_end_with_array(&call, array);
}
