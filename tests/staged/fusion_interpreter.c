#include "fusion_interpreter.h"

#include <complex.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/element.h"
#include "cpu/kernels/kernels.h"

typedef struct {
  const FusedRun *run;
  const Fusion *fusion;
  int64_t capacity;
  double *values;                          // [node][capacity]; a transform's parts are interleaved
  int64_t counts[MAX_FUSED_INSTRUCTIONS];  // of each one's values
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

static bool is_sine(const Instruction *transform) {
  return transform->part & TRANSFORM_SINE;
}

static bool is_inverse(const Instruction *transform) {
  return transform->part & TRANSFORM_INVERSE;
}

// Of pi times a ratio. The numerator is exact, so whole turns leave it exactly.
static double wave(bool sine, double numerator, double denominator) {
  return (sine ? sin : cos)(PI * (remainder(numerator, 2 * denominator) / denominator));
}

// What input j gives to output k.
static double trig_weight(Family family, const Instruction *node, double n, double j, double k) {
  double constant_term = is_sine(node) ? n - 1 : 0;
  if (family == FAMILY_SINE_1) return 2 * wave(true, (j + 1) * (k + 1), n + 1);
  if (family == FAMILY_COSINE_1)
    return (j == 0 || j == n - 1 ? node->constant : 2) /
           (k == 0 || k == n - 1 ? node->constant : 1) * wave(false, j * k, n - 1);
  if (family == FAMILY_TRIG_4) return 2 * wave(is_sine(node), (j + 0.5) * (k + 0.5), n);
  if (is_inverse(node))
    return (j == constant_term ? node->constant : 2) *
           wave(is_sine(node), (j + is_sine(node)) * (k + 0.5), n);
  return 2 / (k == constant_term ? node->constant : 1) *
         wave(is_sine(node), (j + 0.5) * (k + is_sine(node)), n);
}

static double complex weight(const Lines *lines, const Instruction *node, int j, int k) {
  int n = lines->length;
  if (lines->family > FAMILY_REAL) return trig_weight(lines->family, node, n, j, k);
  bool has_mirror = lines->family == FAMILY_REAL && is_inverse(node) && j > 0 && 2 * j < n;
  return (1 + has_mirror) * cexp((is_inverse(node) ? 2 : -2) * PI * I * (j * k % n) / n);
}

static void transform(const Interpreter *state, const Instruction *node, double complex *out) {
  const Lines *lines = &state->fusion->lines;
  bool from_spectrum = lines->family == FAMILY_REAL && is_inverse(node);
  int inputs = side_length(lines, from_spectrum ? SIDE_SPECTRUM : SIDE_SIGNAL);
  int outputs = side_length(lines, transform_side(lines, node, true));
  for (int k = 0; k < outputs; k++) {
    for (int j = 0; j < inputs; j++) {
      double complex factor = weight(lines, node, j, k);
      bool is_real = from_spectrum && (j == 0 || 2 * j == lines->length);
      for (int64_t outer = 0; outer < lines->outer; outer++) {
        for (int64_t inner = 0; inner < lines->inner; inner++) {
          int64_t from = (outer * inputs + j) * lines->inner + inner;
          double complex *to = &out[(outer * outputs + k) * lines->inner + inner];
          *to = (j ? *to : 0) + factor * (argument(state, node, 0, from) +
                                          (is_real ? 0 : I * argument(state, node, 1, from)));
        }
      }
    }
  }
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

// A private array lies backwards, so that nothing else can rely on its order.
static int64_t place_of(const KernelParameter *parameter, int64_t element) {
  return parameter->private_columns ? parameter->room - 1 - element : element;
}

static double evaluate(const Interpreter *state, const Instruction *node, int64_t element) {
  const double given[] = {argument(state, node, 0, element), argument(state, node, 1, element),
                          argument(state, node, 2, element)};
  KernelArgument array = state->run->arguments[node->number];
  const KernelParameter *parameter = &state->fusion->parameters[node->number];
  const Digit *digit = &node->digit;
  int64_t index = digit->length ? (digit->first + element) / digit->divisor % digit->length : 0;
  switch (node->op) {
    case OP_CONSTANT:
      return node->constant;
    case OP_INDEX:
    case OP_PLACE:
      return given[0] + (double)(index * digit->step);
    case OP_MODE:
      return (double)fft_mode(index, digit->length);
    case OP_RESULT:
      return values_of(state, node->arguments[0])[2 * element + node->part];
    case OP_LOAD:
    case OP_GATHER: {
      if (parameter->count == 0) return array.value;
      int64_t offset = node->op == OP_LOAD ? place_of(parameter, element) : (int64_t)given[0];
      require(offset < parameter->room, "a load is out of bounds");
      require(node->op == OP_LOAD || !parameter->is_written, "a written array is broadcast");
      Element value = element_load(array.data, (DType)parameter->dtype, offset);
      return node->part ? value.im : value.re;
    }
    case OP_STORE:
      element_store((char *)array.data, (DType)parameter->dtype, place_of(parameter, element),
                    (Element){given[0], given[1]});
      return 0;
    default:
      return operate(node, given);
  }
}

static int64_t count_of(const Interpreter *state, const Instruction *node) {
  const Lines *lines = &state->fusion->lines;
  if (node->op == OP_RESULT)
    return side_size(lines,
                     transform_side(lines, &state->fusion->instructions[node->arguments[0]], true));
  int64_t count = max64(
      node->op == OP_LOAD || node->op == OP_STORE ? state->fusion->parameters[node->number].count
      : node->op == OP_TRANSFORM ? side_size(lines, transform_side(lines, node, false))
                                 : node->digit.elements,
      1);
  FOR_EACH_ARGUMENT(k, node) {
    int64_t given = state->counts[node->arguments[k]];
    require(given == 1 || given == count || (count == 1 && node->op != OP_STORE),
            "an instruction mixes sides");
    count = max64(count, given);
  }
  require(count == 1 || side_with(lines, count) != SIDE_UNIFORM, "a value does not fit the lines");
  return count;
}

static void run_node(Interpreter *state, const Instruction *node) {
  int number = (int)(node - state->fusion->instructions);
  double *values = values_of(state, number);
  state->counts[number] = count_of(state, node);
  if (node->op == OP_TRANSFORM) transform(state, node, (double complex *)values);
  for (int64_t i = 0; node->op != OP_TRANSFORM && i < state->counts[number]; i++) {
    double value = evaluate(state, node, i);
    values[i] = node->precision == FLOAT32 ? (float)value : value;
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
  require(values && (fusion->loops || run->times == 1), "no memory, or a loop that it lacks");
  for (int64_t replay = 0; replay < run->times; replay++) {
    Interpreter state = {run, fusion, capacity, .values = values};
    FOR_EACH_INSTRUCTION(node, fusion) run_node(&state, node);
  }
  free(values);
}
