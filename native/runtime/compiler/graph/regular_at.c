#include "runtime/compiler/graph/regular_at.h"

#include "command/fusion/fusion.h"

// Of an index's arithmetic. This bounds the time.
#define MAX_DEPTH 8

// A whole multiple of each axis's index, and last a whole number.
typedef struct {
  int64_t terms[MAX_RANK + 1];
} Linear;

enum { CONSTANT_TERM = MAX_RANK };

static bool set_whole(Linear *sum, double value) {
  if (!(fabs(value) <= MAX_FUSED_SIZE) || value != floor(value)) return false;
  sum->terms[CONSTANT_TERM] = (int64_t)value;
  return true;
}

static bool add_times(Linear *sum, const Linear *added, int64_t factor) {
  for (int k = 0; k <= MAX_RANK; k++) {
    sum->terms[k] += factor * added->terms[k];
    if (max64(sum->terms[k], -sum->terms[k]) > MAX_FUSED_SIZE) return false;
  }
  return true;
}

static bool as_linear(const FormulaRun *map, int number, int depth, Linear *sum) {
  const Instruction *at = &map->program->instructions[number];
  *sum = (Linear){0};
  if (at->op == OP_CONSTANT) return set_whole(sum, at->constant);
  if (at->op == OP_SIZE) return set_whole(sum, (double)map->arguments.dims[at->number]);
  if (at->op == OP_INDEX) return ++sum->terms[at->number];
  if (at->op == OP_LOAD)
    return map->program->signature.bindings[at->number].kind == BOUND_SCALAR &&
           set_whole(sum, map->arguments.words[at->number].value);
  Linear given[2];
  if (at->op > OP_MULTIPLY || at->precision != FLOAT64 || depth == MAX_DEPTH ||
      !as_linear(map, at->arguments[0], depth + 1, &given[0]) ||
      !as_linear(map, at->arguments[1], depth + 1, &given[1]))
    return false;
  if (at->op != OP_MULTIPLY)
    return add_times(sum, &given[0], 1) && add_times(sum, &given[1], at->op == OP_ADD ? 1 : -1);
  bool varies[2] = {false, false};
  for (int k = 0; k < 2 * MAX_RANK; k++) varies[k % 2] |= given[k % 2].terms[k / 2] != 0;
  return !(varies[0] && varies[1]) &&
         add_times(sum, &given[varies[1]], given[!varies[1]].terms[CONSTANT_TERM]);
}

bool read_is_regular(const FormulaRun *map, const Instruction *gather, Indexing *indexing,
                     int64_t *offset) {
  const Program *program = map->program;
  const int64_t *dims = map->arguments.dims;
  const Binding *binding = &program->signature.bindings[gather->number];
  Linear place = {0};
  int64_t step = 1;
  for (int axis = binding->rank - 1, number = gather->arguments[0]; axis >= 0; axis--) {
    const int64_t length = map->arguments.words[binding->extra + axis].length;
    const int16_t *given = program->instructions[number].arguments;
    Linear index;
    if (!as_linear(map, given[0], 0, &index)) return false;
    int64_t greatest = index.terms[CONSTANT_TERM];
    for (int k = 0; k <= MAX_RANK; k++) {
      if (index.terms[k] < 0) return false;
      if (k < program->signature.rank) greatest += index.terms[k] * (dims[k] - 1);
    }
    if (greatest >= length || !add_times(&place, &index, step)) return false;
    step *= length;
    number = given[1];
  }
  *indexing = (Indexing){0};
  for (int a = 0; a < program->signature.rank; a++)
    indexing_add(indexing, dims[a], dims[a], 0, place.terms[a]);
  *offset = place.terms[CONSTANT_TERM];
  return true;
}
