#include "ops/interpolation/interpolate.h"

#include <inttypes.h>

#include "os/decimal.h"
#include "runtime/transfer/host_copy.h"
#include "runtime/transfer/route.h"

// Scattered points take the shape of their first device array, if they have one.
static Shape scattered_shape(const Query *query) {
  for (int a = 0; a < query->interpolator->table.rank; a++) {
    if (query->coordinates[a]->array) return query->coordinates[a]->array->shape;
  }
  return operand_own_shape(query->coordinates[0]);
}

static bool check_query(const Call *call, const Query *query, Lookup *lookup) {
  const Table *table = &query->interpolator->table;
  if (!array_check_usable(call, &query->interpolator->memory, "the interpolator")) return false;
  int64_t dims[MAX_RANK + 1] = {table->count};
  int rank = query->interpolator->stacked;
  for (int a = 0; a < table->rank; a++) {
    Operand *operand = query->coordinates[a];
    Shape own = query->on_grid ? operand_own_shape(operand) : scattered_shape(query);
    Shape shape = own;
    if (query->on_grid && shape.rank != 1) {
      return REFUSE(call->error, "%s: needed 1 axis for a grid, given shape %s", operand->name,
                    shape_text(&shape).text);
    }
    if (!shape_make(&shape, operand->name, own.rank, own.dims, call->error) ||
        !operand_check(call, operand, lookup->precision, &shape)) {
      return false;
    }
    for (int i = 0; (query->on_grid || a == 0) && i < shape.rank; i++) dims[rank++] = shape.dims[i];
    lookup->grid_lengths[a] = shape_size(&shape);
  }
  Shape shape;
  DType dtype =
      dtype_is_complex(table->dtype) ? dtype_complex(lookup->precision) : lookup->precision;
  if (!shape_make(&shape, "out", rank, dims, call->error) ||
      !operand_check(call, query->out, dtype, &shape))
    return false;
  lookup->points = shape_size(&shape) / table->count;
  for (int a = 0; a < table->rank; a++) {
    // A scattered point is read just before its own place is written.
    if (!operand_check_overlap(query->coordinates[a], query->out, !query->on_grid, call->error))
      return false;
  }
  return true;
}

static bool check_inside(Call *call, const Query *query, const Lookup *lookup) {
  Error *error = call->error;
  if (!call_check_live(call, "a look-up that throws outside its table")) return false;
  uint64_t found[MAX_TABLE_RANK];
  uint64_t *firsts = call_scratch(call, sizeof found);
  if (!firsts || !submit_fill(call->backend, &(Fill){firsts, 0xFF, sizeof found}, error))
    return false;
  for (int a = 0; a < lookup->table.rank; a++) {
    RangeCheck check = {lookup->table.axes[a], lookup->precision, lookup->coordinates[a],
                        lookup->grid_lengths[a], firsts + a};
    if (!submit_range_check(call->backend, &check, error)) return false;
  }
  if (!host_fetch(call, firsts, found, sizeof found)) return false;
  for (int a = 0; a < lookup->table.rank; a++) {
    if (found[a] == UINT64_MAX) continue;
    const TableAxis *axis = &lookup->table.axes[a];
    int64_t offset = (int64_t)found[a] * dtype_bytes(lookup->precision);
    double given =
        host_fetch_element(call, (const char *)lookup->coordinates[a] + offset, lookup->precision)
            .re;
    return REFUSE(error,
                  "%s[%" PRIu64
                  "] is outside the table: needed %s%s to %s, given %s; choose clamping "
                  "or a fill value to allow it",
                  query->coordinates[a]->name, found[a],
                  axis->periodic ? "a finite number, for the period " : "",
                  decimal_text(axis->sign * axis->first + 0, FLOAT64).text,
                  decimal_text(axis->sign * axis->last + 0, FLOAT64).text,
                  decimal_text(given, lookup->precision).text);
  }
  return true;
}

static bool run(Call *call, const Query *query, Lookup *lookup) {
  bool throws = query->outside == OUTSIDE_THROW;
  for (int a = 0; a < lookup->table.rank; a++) {
    lookup->coordinates[a] = route_input(call, query->coordinates[a]);
    if (!lookup->coordinates[a]) return false;
    throws |= query->outside == OUTSIDE_DEFAULT && !query->coordinates[a]->array;
  }
  lookup->out = route_place(call, query->out);
  return lookup->out && (!throws || check_inside(call, query, lookup)) &&
         submit_lookup(call->backend, lookup, call->error) &&
         route_store(call, query->out, lookup->out);
}

bool interpolate(Call *call, const Query *query) {
  const Table *table = &query->interpolator->table;
  if (query->coordinate_count != table->rank) {
    return REFUSE(call->error, "coordinates: needed %d arrays, one for each axis, given %" PRId64,
                  table->rank, query->coordinate_count);
  }
  const double *knots = (const double *)query->interpolator->memory.data;
  Lookup lookup = {.table = *table,
                   .knots = knots,
                   .coefficients = knots + table->knot_count,
                   .precision = operand_precision(query->coordinates[0]),
                   .on_grid = query->on_grid,
                   .clamps = query->outside == OUTSIDE_CLAMP,
                   .fill = query->fill};
  return check_query(call, query, &lookup) && run(call, query, &lookup);
}
