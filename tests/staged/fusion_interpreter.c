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
  double *values;  // [node][capacity]; a transform's parts are interleaved
  bool *is_known;
} Interpreter;

static void require(bool holds, const char *what) {
  if (holds) return;
  (void)fprintf(stderr, "a fused kernel is unsound: %s\n", what);
  abort();
}

static double *values_of(const Interpreter *state, int node) {
  return state->values + node * state->capacity;
}

static double argument(const Interpreter *state, const FusedNode *node, int k, int64_t element) {
  int given = node->arguments[k];
  if (given == NO_VALUE) return 0;
  return values_of(state, given)[state->fusion->nodes[given].side == SIDE_UNIFORM ? 0 : element];
}

// Of pi times a ratio. The numerator is exact, so whole turns leave it exactly.
static double wave(bool sine, double numerator, double denominator) {
  return (sine ? sin : cos)(PI * (remainder(numerator, 2 * denominator) / denominator));
}

// What input j gives to output k.
static double trig_weight(Family family, const FusedNode *node, double n, double j, double k) {
  double constant_term = node->sine ? n - 1 : 0;
  if (family == FAMILY_SINE_1) return 2 * wave(true, (j + 1) * (k + 1), n + 1);
  if (family == FAMILY_COSINE_1)
    return (j == 0 || j == n - 1 ? node->constant : 2) /
           (k == 0 || k == n - 1 ? node->constant : 1) * wave(false, j * k, n - 1);
  if (family == FAMILY_TRIG_4) return 2 * wave(node->sine, (j + 0.5) * (k + 0.5), n);
  if (node->inverse)
    return (j == constant_term ? node->constant : 2) *
           wave(node->sine, (j + node->sine) * (k + 0.5), n);
  return 2 / (k == constant_term ? node->constant : 1) *
         wave(node->sine, (j + 0.5) * (k + node->sine), n);
}

static double complex weight(const Lines *lines, const FusedNode *node, int j, int k) {
  int n = lines->length;
  if (lines->family > FAMILY_REAL) return trig_weight(lines->family, node, n, j, k);
  bool has_mirror = lines->family == FAMILY_REAL && node->inverse && j > 0 && 2 * j < n;
  return (1 + has_mirror) * cexp((node->inverse ? 2 : -2) * PI * I * (j * k % n) / n);
}

static void transform(const Interpreter *state, const FusedNode *node, double complex *out) {
  const Lines *lines = &state->fusion->lines;
  bool from_spectrum = lines->family == FAMILY_REAL && node->inverse;
  int inputs = side_length(lines, from_spectrum ? SIDE_SPECTRUM : SIDE_SIGNAL);
  int outputs = side_length(lines, (Side)node->side);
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

static double operate(const FusedNode *node, const double *given) {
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

static int64_t place_of(const FusedWord *word, int64_t element) {
  unsigned columns = (unsigned)word->tiled_columns;
  return columns ? tiled_place((DType)word->dtype, columns, (unsigned)element / columns,
                               (unsigned)element % columns)
                 : element;
}

static double evaluate(const Interpreter *state, const FusedNode *node, int64_t element) {
  const double given[] = {argument(state, node, 0, element), argument(state, node, 1, element),
                          argument(state, node, 2, element)};
  FusedArgument word = state->run->arguments[node->word];
  DType dtype = (DType)state->fusion->words[node->word].dtype;
  switch (node->op) {
    case OP_CONSTANT:
      return node->constant;
    case NODE_SCALAR:
      return word.value;
    case NODE_CAST:
      return given[0];
    case NODE_DIGIT: {
      int64_t digit = (node->digit.first + element) / node->digit.divisor % node->digit.length;
      return given[0] + (double)(digit * node->digit.step);
    }
    case OP_MODE:
      return (double)fft_mode((int64_t)given[0], node->digit.length);
    case NODE_RESULT:
      return values_of(state, node->arguments[0])[2 * element + node->part];
    case OP_LOAD: {
      int64_t offset = node->arguments[0] == NO_VALUE
                           ? place_of(&state->fusion->words[node->word], element)
                           : (int64_t)given[0];
      require(offset < state->fusion->words[node->word].count, "a load is out of bounds");
      Element value = element_load(word.data, dtype, offset);
      return node->part ? value.im : value.re;
    }
    case OP_STORE:
      element_store((char *)word.data, dtype, place_of(&state->fusion->words[node->word], element),
                    (Element){given[0], given[1]});
      return 0;
    default:
      return operate(node, given);
  }
}

static void run_node(const Interpreter *state, const FusedNode *node) {
  const Fusion *fusion = state->fusion;
  FOR_EACH_ARGUMENT(k, node) {
    int side = fusion->nodes[node->arguments[k]].side;
    require(state->is_known[node->arguments[k]], "a node comes before its argument");
    require(side == SIDE_UNIFORM || side == node->side || node->op == NODE_TRANSFORM,
            "a node mixes sides");
  }
  require(node->op != OP_LOAD || !node->is_recomputed || !fusion->words[node->word].is_written,
          "a written array is read again");
  state->is_known[node - fusion->nodes] = true;
  double *values = values_of(state, (int)(node - fusion->nodes));
  if (node->op == NODE_TRANSFORM) {
    transform(state, node, (double complex *)values);
    return;
  }
  int64_t count = node->side == SIDE_UNIFORM ? 1 : side_size(&fusion->lines, (Side)node->side);
  for (int64_t i = 0; i < count; i++) {
    double value = evaluate(state, node, i);
    values[i] = node->precision == FLOAT32 && node->op != NODE_DIGIT ? (float)value : value;
  }
}

static void check_words(const FusedRun *run) {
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
  check_words(run);
  int64_t capacity = 2 * side_size(&fusion->lines, SIDE_SIGNAL);
  double *values = malloc((size_t)(capacity * (fusion->node_count + 1)) * sizeof(double));
  require(values && (fusion->loops || run->times == 1), "no memory, or a loop that it lacks");
  for (int64_t replay = 0; replay < run->times; replay++) {
    bool is_known[MAX_FUSED_NODES] = {false};
    Interpreter state = {run, fusion, capacity, values, is_known};
    for (int phase = -1; phase <= fusion->transform_count; phase++) {
      FOR_EACH_NODE(node, fusion) {
        if (phase == (node->is_recomputed ? -1 : node->phase)) run_node(&state, node);
      }
    }
  }
  free(values);
}
