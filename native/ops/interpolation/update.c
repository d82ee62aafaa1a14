#include "ops/interpolation/update.h"

#include "runtime/transfer/host_copy.h"
#include "runtime/transfer/route.h"

#define CUBIC_PIECE_NODES 512
#define MAX_WORK_BYTES (256 * MIB)
// A GPU's thread is slow along a line, so the host is done sooner with a cubic table up to this
// size.
#define MAX_HOST_SCALARS 16384

static void cut_into_tasks(Solve *solve) {
  bool cubic = solve_needs_room(solve);
  int64_t nodes = solve->axis.intervals + 1;
  // Where intervals change abruptly, a node's effect can reach any distance.
  solve->piece_nodes = !cubic ? 8 : solve->axis.hermite ? nodes : min64(nodes, CUBIC_PIECE_NODES);
  int64_t slot_bytes = 2 * solve_column_length(solve) * dtype_bytes(FLOAT64);
  solve->slots =
      cubic ? clamp64(MAX_WORK_BYTES / slot_bytes, 1, solve_tasks(solve)) : solve_tasks(solve);
}

typedef struct {
  Solve solves[MAX_TABLE_RANK];  // from the last axis to the first
  int count;
  Pack pack;
  // Scratch holds the work area, then the stages between the solves, then the flags.
  int64_t work_bytes, stage_bytes, flag_bytes;
} Steps;

static Steps list_steps(const Interpolator *interpolator) {
  const Table *table = &interpolator->table;
  Steps steps = {.pack = {.table = *table, .precision = dtype_real(table->dtype)},
                 .stage_bytes = table->count * table->table_scalars * dtype_bytes(FLOAT64)};
  for (int a = table->rank - 1; a >= 0; a--) {
    const TableAxis *axis = &table->axes[a];
    if (coefficient_count(table->method, axis) == sample_count(axis)) continue;
    Solve *solve = &steps.solves[steps.count++];
    *solve = (Solve){.method = table->method,
                     .axis = *axis,
                     .knot_count = table->knot_count,
                     .outer = shape_span(&interpolator->shape, 0, interpolator->stacked + a),
                     .tables = table->count,
                     .parts = dtype_parts(table->dtype)};
    cut_into_tasks(solve);
    if (table->method == METHOD_CUBIC)
      steps.flag_bytes = solve->tables * solve->parts * (int64_t)sizeof(int32_t);
    if (!solve_needs_room(solve)) continue;
    steps.work_bytes = max64(steps.work_bytes,
                             solve->slots * 2 * solve_column_length(solve) * dtype_bytes(FLOAT64));
  }
  return steps;
}

static int64_t scratch_bytes(const Steps *steps) {
  return steps->work_bytes + min64(steps->count, 2) * steps->stage_bytes + steps->flag_bytes;
}

// `memory` holds the knots, and takes the coefficients.
static void give_memory(Steps *steps, const void *values, char *scratch, char *memory) {
  Pack *pack = &steps->pack;
  pack->in = values;
  pack->out = memory + pack->table.knot_count * dtype_bytes(FLOAT64);
  for (int i = 0; i < steps->count; i++) {
    Solve *solve = &steps->solves[i];
    solve->knots = (const double *)memory;
    solve->in = pack->in;
    solve->precision = pack->precision;
    pack->in = solve->out = (double *)(scratch + steps->work_bytes + i % 2 * steps->stage_bytes);
    pack->precision = FLOAT64;
    if (solve->method != METHOD_CUBIC) continue;
    solve->work = solve_needs_room(solve) ? (double *)scratch : NULL;
    pack->spoiled = solve->spoiled =
        (int32_t *)(scratch + scratch_bytes(steps) - steps->flag_bytes);
  }
}

static bool run_on_device(Call *call, Steps *steps, const Operand *values, char *memory) {
  char *scratch = steps->count ? call_scratch(call, scratch_bytes(steps)) : NULL;
  const void *in = call->error->status == STATUS_OK ? route_input(call, values) : NULL;
  if (!in) return false;
  give_memory(steps, in, scratch, memory);
  bool ok = !steps->flag_bytes ||
            submit_fill(call->backend, &(Fill){steps->solves[0].spoiled, 0, steps->flag_bytes},
                        call->error);
  for (int i = 0; ok && i < steps->count; i++)
    ok = submit_solve(call->backend, &steps->solves[i], call->error);
  return ok && submit_pack(call->backend, &steps->pack, call->error);
}

static bool run_on_host(Call *call, Steps *steps, const Operand *values, char *memory) {
  const Table *table = &steps->pack.table;
  int64_t bytes = round_up(table_bytes(table), 16);
  int64_t value_bytes = round_up(values->bytes, 16);
  char *room = HOST_SCRATCH(call, char, bytes + value_bytes + scratch_bytes(steps));
  if (!room || !host_read(&values->host, 0, values->bytes, room + bytes, call->error) ||
      (table->knot_count > 0 &&
       !host_fetch(call, memory, room, table->knot_count * dtype_bytes(FLOAT64))))
    return false;
  give_memory(steps, room + bytes, room + bytes + value_bytes, room);
  for (int i = 0; i < steps->count; i++)
    solve_in_turn(&steps->solves[i], 0, 0, solve_tasks(&steps->solves[i]));
  for (int64_t i = 0; i < table->count * table->table_scalars; i++) pack_scalar(&steps->pack, i);
  return host_send(call, room, memory, table_bytes(table));
}

bool table_update(Call *call, const Interpolator *interpolator, Operand *values) {
  const Table *table = &interpolator->table;
  if (!array_check_usable(call, &interpolator->memory, "the interpolator") ||
      !operand_check(call, values, table->dtype, &interpolator->shape))
    return false;
  Steps steps = list_steps(interpolator);
  bool on_host = !values->array && table->method == METHOD_CUBIC &&
                 table->count * table->table_scalars <= MAX_HOST_SCALARS;
  return (on_host ? run_on_host : run_on_device)(call, &steps, values, interpolator->memory.data);
}
