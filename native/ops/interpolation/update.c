#include "ops/interpolation/update.h"

#include "runtime/transfer/route.h"

#define CUBIC_PIECE_NODES 512
#define MAX_WORK_BYTES (256 * MIB)

static void cut_into_tasks(Solve *solve) {
  bool cubic = solve->method == METHOD_CUBIC;
  int64_t nodes = solve->axis.intervals + 1;
  // Where intervals change abruptly, a node's effect can reach any distance.
  solve->piece_nodes = !cubic ? 8 : solve->axis.hermite ? nodes : min64(nodes, CUBIC_PIECE_NODES);
  int64_t slot_bytes = 2 * solve_column_length(solve) * dtype_bytes(FLOAT64);
  solve->slots =
      cubic ? clamp64(MAX_WORK_BYTES / slot_bytes, 1, solve_tasks(solve)) : solve_tasks(solve);
}

// Gives their number, from the last axis to the first. They still lack their memory.
static int list_solves(const Interpolator *interpolator, Solve *solves) {
  const Table *table = &interpolator->table;
  int count = 0;
  for (int a = table->rank - 1; a >= 0; a--) {
    const TableAxis *axis = &table->axes[a];
    if (coefficient_count(table->method, axis) == sample_count(axis)) continue;
    solves[count] = (Solve){.method = table->method,
                            .axis = *axis,
                            .knots = (const double *)interpolator->memory.data,
                            .knot_count = table->knot_count,
                            .outer = shape_span(&interpolator->shape, 0, interpolator->stacked + a),
                            .tables = table->count,
                            .parts = dtype_parts(table->dtype)};
    cut_into_tasks(&solves[count++]);
  }
  return count;
}

bool table_update(Call *call, const Interpolator *interpolator, Operand *values) {
  const Table *table = &interpolator->table;
  if (!array_check_usable(call, &interpolator->memory, "the interpolator") ||
      !operand_check(call, values, table->dtype, &interpolator->shape))
    return false;
  Solve solves[MAX_TABLE_RANK];
  int count = list_solves(interpolator, solves);
  double *stages[2] = {NULL, NULL};
  for (int i = 0; i < count && i < 2; i++)
    stages[i] = call_scratch(call, table->count * table->table_scalars * dtype_bytes(FLOAT64));
  double *work = NULL;
  Fill spoiled = {NULL, 0, table->count * dtype_parts(table->dtype) * (int64_t)sizeof(int32_t)};
  if (table->method == METHOD_CUBIC) {
    int64_t doubles = 0;
    for (int i = 0; i < count; i++)
      doubles = max64(doubles, solves[i].slots * 2 * solve_column_length(&solves[i]));
    work = call_scratch(call, doubles * dtype_bytes(FLOAT64));
    spoiled.to = call_scratch(call, spoiled.bytes);
  }
  if (call->error->status != STATUS_OK) return false;
  Pack pack = {*table, route_input(call, values), dtype_real(table->dtype), spoiled.to,
               interpolator->memory.data + table->knot_count * dtype_bytes(FLOAT64)};
  if (!pack.in || (spoiled.to && !submit_fill(call->backend, &spoiled, call->error))) return false;
  for (Solve *solve = solves; solve < solves + count; solve++) {
    solve->in = pack.in;
    solve->precision = pack.precision;
    solve->work = work;
    solve->spoiled = spoiled.to;
    pack.in = solve->out = stages[(solve - solves) % 2];
    pack.precision = FLOAT64;
    if (!submit_solve(call->backend, solve, call->error)) return false;
  }
  return submit_pack(call->backend, &pack, call->error);
}
