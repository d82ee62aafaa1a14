// From a table's values to the coefficients that lookup.h weighs: a Solve along each axis that
// needs one, and then a Pack. Both back ends compile this header.
#pragma once

#include "command/spline/cubic.h"
#include "command/spline/monotone.h"

// A node's effect on a spline dies out long before this many nodes. So a long line is solved in
// pieces, each with this margin on either side.
#define SPLINE_MARGIN 128

// Turns [outer][samples][axis.step] into [outer][coefficients][axis.step], in double.
typedef struct {
  Method method;
  TableAxis axis;
  const double *knots;
  int64_t knot_count;
  const void *in;
  DType precision;  // of `in`
  double *out;
  int64_t outer;
  int64_t piece_nodes;
  // Room for this many cubic pieces at once.
  double *work;
  int64_t slots;
  // Set where a cubic meets a value that is not finite: [table of the stack][part].
  int32_t *spoiled;
  int64_t tables;
  int parts;
} Solve;

SHARED int64_t coefficient_count(Method method, const TableAxis *axis) {
  int64_t nodes = axis->intervals + 1;
  return axis->hermite ? 2 * nodes : method == METHOD_CUBIC ? nodes + 2 : nodes;
}

SHARED int64_t sample_count(const TableAxis *axis) {
  return axis->intervals + !axis->periodic;
}

// Such a solve needs no room.
SHARED bool solve_is_even(const Solve *solve) {
  return solve->method == METHOD_CUBIC && axis_is_long_and_even(&solve->axis);
}

SHARED bool solve_needs_room(const Solve *solve) {
  return solve->method == METHOD_CUBIC && !solve_is_even(solve);
}

SHARED int64_t solve_pieces(const Solve *solve) {
  if (solve_is_even(solve)) return divide_up(summed_nodes(&solve->axis), EVEN_PIECE);
  return divide_up(solve->axis.intervals + 1, solve->piece_nodes);
}

SHARED int64_t solve_tasks(const Solve *solve) {
  return solve->outer * solve_pieces(solve) * solve->axis.step;
}

// A slot holds two columns of this length.
SHARED int64_t solve_column_length(const Solve *solve) {
  return solve_pieces(solve) == 1 ? solve->axis.intervals + 1
                                  : solve->piece_nodes + 2 * (int64_t)SPLINE_MARGIN;
}

// Gives the coefficients of nodes begin..end-1, and false if a value is not finite.
SHARED bool solve_cubic(Line line, int64_t begin, int64_t end, Column out, Column curvatures,
                        Column work) {
  const Line unscaled = line;
  const TableAxis *axis = line.axis;
  int64_t n = axis->intervals;
  bool is_whole = end - begin > n;
  if (!is_whole) {
    line.first = max64(begin - SPLINE_MARGIN, 0);
    line.intervals = min64(end - 1 + SPLINE_MARGIN, n) - line.first;
  }
  line.scale = line_scale(&line);
  double unit = 1 / line.scale;
  if (axis->periodic) {
    periodic_curvatures(&line, curvatures, work);
  } else {
    not_a_knot_curvatures(&line, curvatures, work);
  }
  for (int64_t node = begin; node < end; node++) {
    int64_t i = node - line.first;
    double slope = cubic_slope(&line, curvatures, i);
    if (axis->hermite) {
      ENTRY(out, 2 * node) = line_value(&unscaled, node);
      ENTRY(out, 2 * node + 1) =
          slope * (node_reach(axis, line.knots, node) / axis->spacing) * SLOPE_SHARE * unit;
      continue;
    }
    // A B-spline coefficient is the cubic's polar form at three neighbouring knots.
    double before = line_width(&line, i - 1);
    double after = line_width(&line, i);
    double value = line_value(&line, i);
    double curvature = ENTRY(curvatures, i);
    ENTRY(out, node + 1) =
        (value + (after - before) * slope / 3 - before * after * curvature / 6) * unit;
    if (node == 0)
      ENTRY(out, 0) = (value - before * slope + before * before * curvature / 3) * unit;
    if (node == n)
      ENTRY(out, n + 2) = (value + after * slope + after * after * curvature / 3) * unit;
  }
  return unit == unit;
}

// One piece of one line, with a slot's room. Returns the flag that the caller must set, or NULL.
// Callers pass `even`, which is solve_is_even, as a constant.
SHARED_HOT int32_t *solve_task(const Solve *solve, bool even, int64_t task, Column slot) {
  const TableAxis *axis = &solve->axis;
  int64_t inner = take_digit(&task, axis->step);
  int64_t piece = take_digit(&task, solve_pieces(solve));
  int64_t begin = piece * solve->piece_nodes;
  int64_t end = min64(begin + solve->piece_nodes, axis->intervals + 1);
  Line line = {axis,
               solve->knots,
               solve->in,
               solve->precision,
               task * sample_count(axis) * axis->step + inner,
               axis->step,
               0,
               axis->intervals,
               1};
  Column out = {solve->out + task * coefficient_count(solve->method, axis) * axis->step + inner,
                axis->step};
  if (even || solve->method == METHOD_CUBIC) {
    Column work = {even ? 0 : &ENTRY(slot, solve_column_length(solve)), slot.step};
    if (even ? solve_even_piece(line, piece, out) : solve_cubic(line, begin, end, out, slot, work))
      return 0;
    return solve->spoiled + task / (solve->outer / solve->tables) * solve->parts +
           inner % solve->parts;
  }
  for (int64_t node = begin; node < end; node++) {
    ENTRY(out, axis->hermite ? 2 * node : node) = line_value(&line, node);
    if (axis->hermite) ENTRY(out, 2 * node + 1) = monotone_slope(&line, node);
  }
  return 0;
}

// For one of the host's threads.
static inline void solve_in_turn(const Solve *solve, int64_t slot, int64_t first_task,
                                 int64_t end_task) {
  Column room = {solve_needs_room(solve) ? solve->work + slot * 2 * solve_column_length(solve) : 0,
                 1};
  for (int64_t task = first_task; task < end_task; task++) {
    int32_t *spoiled = solve_task(solve, solve_is_even(solve), task, room);
    if (spoiled) __atomic_store_n(spoiled, 1, __ATOMIC_RELAXED);
  }
}

// Stores coefficients in the table's precision, and in pairs if it has them so.
typedef struct {
  Table table;
  const void *in;
  DType precision;         // of `in`
  const int32_t *spoiled;  // may be NULL
  void *out;
} Pack;

SHARED double pack_source(const Pack *pack, int64_t i) {
  int parts = dtype_parts(pack->table.dtype);
  bool is_spoiled =
      pack->spoiled &&
      pack->spoiled[quotient(i, pack->table.table_scalars) * parts + (i & (parts - 1))];
  return is_spoiled ? NAN : element_load(pack->in, pack->precision, i).re;
}

SHARED void pack_scalar(const Pack *pack, int64_t i) {
  const Table *table = &pack->table;
  bool paired = table_is_paired(table->rank, method_taps(table->method));
  Element pair = {pack_source(pack, i), 0};
  int64_t below = paired ? i + table->axes[table->rank - 2].step : INT64_MAX;
  if (below < table->count * table->table_scalars) pair.im = pack_source(pack, below);
  element_store(pack->out, paired ? dtype_complex(table->dtype) : dtype_real(table->dtype), i,
                pair);
}

static inline void solve_accesses(const Solve *solve, Accesses *list) {
  int64_t lines = solve->outer * solve->axis.step;
  int64_t size = dtype_bytes(FLOAT64);
  add_access(list, ACCESS_READ, solve->knots, solve->knot_count * size);
  add_access(list, ACCESS_READ, solve->in,
             lines * sample_count(&solve->axis) * dtype_bytes(solve->precision));
  add_access(list, ACCESS_WRITE, solve->out,
             lines * coefficient_count(solve->method, &solve->axis) * size);
  add_access(list, ACCESS_SCRATCH, solve->work,
             solve->slots * 2 * solve_column_length(solve) * size);
  add_update(list, solve->spoiled, solve->tables * solve->parts * (int64_t)sizeof *solve->spoiled);
}

static inline void pack_accesses(const Pack *pack, Accesses *list) {
  const Table *table = &pack->table;
  add_access(list, ACCESS_READ, pack->in,
             table->count * table->table_scalars * dtype_bytes(pack->precision));
  add_access(list, ACCESS_READ, pack->spoiled,
             table->count * dtype_parts(table->dtype) * (int64_t)sizeof *pack->spoiled);
  add_access(list, ACCESS_WRITE, pack->out,
             table_stored_scalars(table) * dtype_bytes(dtype_real(table->dtype)));
}
