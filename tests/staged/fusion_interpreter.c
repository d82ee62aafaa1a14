#include "fusion_interpreter.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/element.h"
#include "command/indexed_access.h"
#include "cpu/kernels/kernels.h"
#include "fused_transform.h"

typedef struct {
  const FusedRun *run;
  const Fusion *fusion;
  int64_t capacity;
  double *values;                          // [node][capacity]; a transform's parts are interleaved
  int64_t counts[MAX_FUSED_INSTRUCTIONS];  // of each one's values
  bool is_late[MAX_FUSED_INSTRUCTIONS];
} Interpreter;

static void require(bool holds, const char *what) {
  if (holds) return;
  (void)fprintf(stderr, "a fused kernel is unsound: %s\n", what);
  abort();
}

static double *values_of(const Interpreter *state, int node) {
  return state->values + node * state->capacity;
}

static double argument(const Interpreter *state, const Instruction *node, int k, int64_t element) {
  int given = node->arguments[k];
  if (given == NO_VALUE) return 0;
  return values_of(state, given)[state->counts[given] == 1 ? 0 : element];
}

static void transform(const Interpreter *state, const Instruction *node, double complex *out) {
  double complex *in = (double complex *)values_of(state, state->fusion->count);
  for (int64_t i = 0; i < state->counts[node - state->fusion->instructions]; i++)
    in[i] = argument(state, node, 0, i) + I * argument(state, node, 1, i);
  transform_by_sums(&state->fusion->lines, node, in, out);
}

static double operate(const Instruction *node, const double *given) {
  if (node->precision == FLOAT64) {
    double result = 0;
    cpu_kernels(FLOAT64)->operate(node->op, &result,
                                  (const void *const[]){given, given + 1, given + 2}, 1);
    return result;
  }
  float floats[] = {(float)given[0], (float)given[1], (float)given[2], 0};
  cpu_kernels(FLOAT32)->operate(node->op, floats + 3,
                                (const void *const[]){floats, floats + 1, floats + 2}, 1);
  return floats[3];
}

static int64_t through(const Fusion *fusion, int number, int64_t element) {
  const Indexing *indexing = fusion_indexing(fusion, number);
  if (!indexing || element == OUTSIDE) return element;
  int64_t offset = 0;
  element += indexing->first;
  for (const IndexAxis *axis = indexing->axes + indexing->rank; axis-- > indexing->axes;) {
    int64_t index =
        boundary_source((Boundary)indexing->boundary,
                        take_digit(&element, axis->length) + axis->shift, axis->own_length);
    if (index == OUTSIDE) return OUTSIDE;
    offset += index * axis->step;
  }
  require(element == 0, "an indexing has too few elements");
  return offset;
}

static bool lies_in(const Region *region, int64_t element) {
  bool is_inside = true;
  FOR_EACH_RANGE(range, region)
  is_inside &=
      (uint64_t)(element / range->divisor % range->length - range->first) < (uint64_t)range->count;
  return is_inside;
}

static int64_t line_of(const Interpreter *state, const Instruction *node, int64_t element) {
  const Lines *lines = &state->fusion->lines;
  const int64_t count = state->counts[node - state->fusion->instructions];
  return element / (count / lines->outer) * lines->inner + element % lines->inner;
}

static bool is_active(const Interpreter *state, const Instruction *node, int64_t element) {
  return state->counts[node - state->fusion->instructions] == 1 ||
         lies_in(&state->fusion->active, line_of(state, node, element));
}

// A private array lies backwards, so that nothing else can rely on its order.
static int64_t place_of(const Fusion *fusion, const Instruction *node, int64_t element) {
  const KernelParameter *parameter = &fusion->parameters[node->number];
  const Lines *lines = &fusion->lines;
  if (!lies_in(node->op == OP_LOAD ? &parameter->loaded : &parameter->stored, element))
    return OUTSIDE;
  if (parameter->private_columns == BETWEEN_FACTORS && lines->is_second_factor) {
    const int64_t each = lines->inner / lines->partner;
    const int64_t within = take_digit(&element, each);
    const int64_t first = take_digit(&element, lines->partner);
    const int64_t second = take_digit(&element, lines->length);
    element = ((element * lines->partner + first) * lines->length + second) * each + within;
  }
  element =
      through(fusion, parameter->indexings[1], through(fusion, parameter->indexings[0], element));
  require(element < parameter->room, "an access is out of bounds");
  return parameter->private_columns ? parameter->room - 1 - element : element;
}

static double touch(const Interpreter *state, const Instruction *node, int64_t element,
                    const double *given) {
  const KernelArgument *array = &state->run->arguments[node->number];
  const KernelParameter *parameter = &state->fusion->parameters[node->number];
  const Binding *table = &parameter->binding;
  const DType dtype = (DType)parameter->dtype;
  if (parameter->reach == REACH_SCALAR) return array->value;
  if (node->op == OP_TABLE) {
    const Lookup lookup = formula_lookup((const Table *)array[2].data, array->data,
                                         (DType)node->constant, table->clamps, array[1].value);
    return call_table(&lookup, dtype_real((DType)table->dtype),
                      (int)min64(table->rank, MAX_TABLE_RANK), (int)min64(table->taps, 4),
                      table->stacked, node->part, given);
  }
  const int64_t offset =
      is_indexed_access(node) ? (int64_t)given[0] : place_of(state->fusion, node, element);
  if (offset < 0) return offset == OUTSIDE ? 0 : NAN;
  require(node->op != OP_GATHER || !parameter->is_written, "a written array is gathered");
  const Element old =
      node->op == OP_STORE ? (Element){0, 0} : element_load(array->data, dtype, offset);
  const double *added = given + (node->op == OP_SCATTER);
  if (instruction_writes(node))
    element_store((char *)array->data, dtype, offset,
                  node->op == OP_STORE ? (Element){added[0], added[1]}
                                       : (Element){old.re + added[0], old.im + added[1]});
  return node->part ? old.im : old.re;
}

static double shared_at(const Interpreter *state, const Instruction *node, int64_t element,
                        int64_t other) {
  require(line_of(state, node, element) == line_of(state, node, other),
          "a neighbour is on another line");
  return argument(state, &state->fusion->instructions[node->arguments[0]], node->part, other);
}

static double evaluate(const Interpreter *state, const Instruction *node, int64_t element) {
  double given[MAX_ARGUMENTS];
  for (int k = 0; k < MAX_ARGUMENTS; k++) given[k] = argument(state, node, k, element);
  const Digit *digit = &node->digit;
  const int64_t own = through(state->fusion, digit->frame, element);
  const int64_t index = digit->divisor ? (digit->first + own) / digit->divisor % digit->length : 0;
  if (node->op == OP_MASK) return own == OUTSIDE ? 0 : given[0];
  if (own == OUTSIDE && node->op == OP_RESULT) return 0;
  if (own == OUTSIDE || !is_active(state, node, element)) return NAN;
  switch (node->op) {
    case OP_CONSTANT:
    case OP_SHARE:
      return node->constant;
    case OP_INDEX:
      return (double)index;
    case OP_MODE:
      return (double)fft_mode(index, digit->length);
    case OP_RAND: {
      RandomState stream = *(const RandomState *)state->run->arguments[node->number].data;
      stream.runs += node->part;
      return formula_random(formula_stream(&stream, (int)node->constant), index,
                            node->precision == FLOAT32);
    }
    case OP_PLACE:
      return (double)offset_at(node->part, (Boundary)(node->part - 1),
                               (int64_t)fmax(given[1], NOWHERE), given[0], digit->length);
    case OP_RESULT: {
      const Instruction *source = &state->fusion->instructions[node->arguments[0]];
      const double *values = values_of(state, node->arguments[0]);
      if (source->op == OP_TRANSFORM) return values[2 * element + node->part];
      if (source->op == OP_SHARE) return shared_at(state, node, element, own);
      const int64_t result = source->number == REDUCES_LINES ? line_of(state, node, element) : 0;
      return partial_result((Reduction)source->part, ((const Partial *)values)[result]);
    }
    default:
      return node->op < OP_CONSTANT ? operate(node, given) : touch(state, node, element, given);
  }
}

static void reduce(const Interpreter *state, const Instruction *node, Partial *results) {
  const Lines *lines = &state->fusion->lines;
  const int64_t count = node->digit.elements;
  memset(results, 0, (size_t)state->capacity * sizeof(double));
  for (int64_t i = 0; i < (int64_t)lines->outer * lines->inner; i++) results[i] = partial_of(0, -1);
  for (int64_t i = 0; i < count; i++) {
    if (through(state->fusion, node->digit.frame, i) == OUTSIDE || !is_active(state, node, i))
      continue;
    const bool is_whole = node->number == REDUCES_WHOLE;
    Partial *result = &results[is_whole ? 0 : line_of(state, node, i)];
    *result = partial_extend((Reduction)node->part, *result, argument(state, node, 0, i),
                             (double)(is_whole ? i : i % (count / lines->outer) / lines->inner));
  }
}

static int64_t count_of(Interpreter *state, const Instruction *node) {
  const Lines *lines = &state->fusion->lines;
  bool *is_late = &state->is_late[node - state->fusion->instructions];
  if (node->op == OP_RESULT) {
    const Instruction *source = &state->fusion->instructions[node->arguments[0]];
    if (source->op == OP_TRANSFORM) return side_size(lines, transform_side(lines, source, true));
    *is_late = source->op == OP_REDUCE && source->number == REDUCES_WHOLE;
    return *is_late ? 1 : source->digit.elements;
  }
  int64_t count = max64(
      node->op == OP_LOAD || node->op == OP_STORE ? state->fusion->parameters[node->number].count
      : node->op == OP_TRANSFORM ? side_size(lines, transform_side(lines, node, false))
                                 : node->digit.elements,
      1);
  FOR_EACH_ARGUMENT(k, node) {
    int64_t given = state->counts[node->arguments[k]];
    require(given == 1 || given == count || (count == 1 && !instruction_writes(node)),
            "an instruction mixes sides");
    count = max64(count, given);
    *is_late |= state->is_late[node->arguments[k]];
  }
  require(count == 1 || !*is_late, "elements need a whole reduction");
  require(count == 1 || side_with(lines, count) != SIDE_UNIFORM, "a value does not fit the lines");
  return count;
}

static void run_node(Interpreter *state, const Instruction *node) {
  int number = (int)(node - state->fusion->instructions);
  double *values = values_of(state, number);
  state->counts[number] = count_of(state, node);
  if (node->op == OP_TRANSFORM) transform(state, node, (double complex *)values);
  if (node->op == OP_REDUCE) reduce(state, node, (Partial *)values);
  for (int64_t i = 0;
       node->op != OP_TRANSFORM && node->op != OP_REDUCE && i < state->counts[number]; i++) {
    double value = evaluate(state, node, i);
    values[i] = node->precision == FLOAT32 && node->op != OP_PLACE ? (float)value : value;
  }
}

static void check_parameters(const FusedRun *run) {
  Accesses list = {.count = 0};
  fused_accesses(run, &list);
  for (const Access *a = list.items; a < list.items + list.count; a++) {
    for (const Access *b = list.items; a->kind == ACCESS_WRITE && b < list.items + list.count;
         b++) {
      bool same_word = a == b || (b == a - 1 && b->kind == ACCESS_READ && a->first == b->first &&
                                  a->bytes == b->bytes);
      require(same_word || a->first >= b->first + b->bytes || b->first >= a->first + a->bytes,
              "a written array overlaps another");
    }
  }
}

void interpret_fusion(const FusedRun *run) {
  const Fusion *fusion = run->fusion;
  check_parameters(run);
  int64_t capacity = 2 * side_size(&fusion->lines, SIDE_SIGNAL);
  double *values = malloc((size_t)(capacity * (fusion->count + 1)) * sizeof(double));
  require(values && (fusion->loops ? !fusion->whole_reductions : run->times == 1),
          "no memory, or a loop that it lacks");
  for (int64_t replay = 0; replay < run->times; replay++) {
    Interpreter state = {run, fusion, capacity, .values = values};
    FOR_EACH_INSTRUCTION(node, fusion) run_node(&state, node);
    for (int i = 0; i < fusion->parameter_count; i++) {
      if (fusion->parameters[i].runs_added)
        ((RandomState *)run->arguments[i].data)->runs += fusion->parameters[i].runs_added;
    }
  }
  free(values);
}
