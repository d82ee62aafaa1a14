#include "formula/builder.h"

#include <math.h>
#include <string.h>

// Whole powers up to this one are multiplied out.
#define MAX_EXPANDED_POWER 8
// Whole powers of a complex base below this one are found by squaring, as NumPy's are.
#define SQUARED_POWERS_END 100

static int compare_instructions(const void *a, const void *b) {
  // NOLINTNEXTLINE(*-memory-comparison,cert-exp42-c,cert-flp37-c): equal bits are meant
  return memcmp(a, b, sizeof(Instruction));
}

Builder builder_open(Program *program, Error *error) {
  return (Builder){.program = program, .emitted.compare = compare_instructions, .error = error};
}

void builder_close(Builder *builder) {
  set_clear(&builder->emitted);
}

int emit(Builder *builder, Instruction instruction) {
  Program *program = builder->program;
  if (builder->error->status != STATUS_OK) return 0;
  if (instruction.phase != PHASE_ELEMENT || program->signature.precision == FLOAT64)
    instruction.precision = FLOAT64;
  const Instruction *equal = set_find(&builder->emitted, &instruction);
  if (equal) return (int)(equal - program->instructions);
  if (program->count == MAX_INSTRUCTIONS) {
    MISTAKE(builder->error, builder->position, "a formula may take at most %d real operations",
            MAX_INSTRUCTIONS);
    return 0;
  }
  program->instructions[program->count] = instruction;
  set_add(&builder->emitted, &program->instructions[program->count], builder->error);
  return program->count++;
}

int emit_constant(Builder *builder, double value) {
  return emit(builder,
              (Instruction){.constant = value, .op = OP_CONSTANT, .arguments = NO_ARGUMENTS});
}

int or_zero(Builder *builder, int part) {
  return part == NO_VALUE ? emit_constant(builder, 0) : part;
}

int emit_derived(Builder *builder, Instruction instruction) {
  unsigned phases = 0;
  // What is read from memory is as precise as the formula, wherever it lies.
  bool from_indices =
      instruction.op != OP_NARROW && instruction.op != OP_GATHER && instruction.op != OP_TABLE;
  FOR_EACH_ARGUMENT(i, &instruction) {
    const Instruction *argument = &builder->program->instructions[instruction.arguments[i]];
    phases |= 1U << argument->phase;
    from_indices &= argument->precision == FLOAT64;
  }
  instruction.phase = (uint8_t)(phases >> PHASE_FINAL ? PHASE_FINAL : phases >> PHASE_ELEMENT);
  if (from_indices || builder->in_double) instruction.precision = FLOAT64;
  if (phases >> PHASE_ELEMENT == 3) {
    MISTAKE(builder->error, builder->position,
            "only scalar arithmetic, and arrays of the result's shape, may wrap a reduction; use "
            "its result in a later formula");
  }
  return emit(builder, instruction);
}

#define AS_COUNT(name, text, arguments, expression) arguments,

int emit_operation(Builder *builder, Op op, int a, int b, int c) {
  static const int counts[] = {FORMULA_OPERATIONS(AS_COUNT)};
  const int given[] = {a, b, c};
  Instruction instruction = {.op = (int16_t)op, .arguments = NO_ARGUMENTS};
  for (int i = 0; i < 3 && i < counts[op]; i++)
    instruction.arguments[i] = (int16_t)or_zero(builder, given[i]);
  return emit_derived(builder, instruction);
}

static int unary(Builder *builder, Op op, int a) {
  return emit_operation(builder, op, a, NO_VALUE, NO_VALUE);
}

static int binary(Builder *builder, Op op, int a, int b) {
  return emit_operation(builder, op, a, b, NO_VALUE);
}

static int minus(Builder *builder, int a) {
  return a == NO_VALUE ? a : unary(builder, OP_NEGATE, a);
}

static int sum(Builder *builder, int a, int b) {
  return a == NO_VALUE ? b : b == NO_VALUE ? a : binary(builder, OP_ADD, a, b);
}

static int difference(Builder *builder, int a, int b) {
  return b == NO_VALUE ? a : a == NO_VALUE ? minus(builder, b) : binary(builder, OP_SUBTRACT, a, b);
}

static int product(Builder *builder, int a, int b) {
  return a == NO_VALUE || b == NO_VALUE ? NO_VALUE : binary(builder, OP_MULTIPLY, a, b);
}

static int ratio(Builder *builder, int a, int b) {
  return a == NO_VALUE ? a : binary(builder, OP_DIVIDE, a, b);
}

static int choose(Builder *builder, int condition, int a, int b) {
  return a == NO_VALUE && b == NO_VALUE ? a : emit_operation(builder, OP_SELECT, condition, a, b);
}

static Value times(Builder *builder, Value a, Value b) {
  return (Value){difference(builder, product(builder, a.re, b.re), product(builder, a.im, b.im)),
                 sum(builder, product(builder, a.re, b.im), product(builder, a.im, b.re)),
                 a.complex || b.complex};
}

static int squared_length(Builder *builder, Value z) {
  return sum(builder, product(builder, z.re, z.re), product(builder, z.im, z.im));
}

// Both sides are first multiplied by the divisor's conjugate, scaled to about 1/2 so that nothing
// overflows or vanishes. A divisor of 0 is taken to lie along the real axis.
static Value over(Builder *builder, Value a, Value b) {
  int divisor = b.re;
  if (b.im != NO_VALUE) {
    int size = binary(builder, OP_MAX, unary(builder, OP_ABS, b.re), unary(builder, OP_ABS, b.im));
    int along = b.re == NO_VALUE
                    ? b.re
                    : emit_operation(builder, OP_DIRECTION, b.re, size, emit_constant(builder, 1));
    int across = emit_operation(builder, OP_DIRECTION, b.im, size,
                                emit_constant(builder, b.re == NO_VALUE ? 1 : 0));
    Value turned = times(builder, a, (Value){along, minus(builder, across), true});
    // Over 0, an infinite part must not spoil the other.
    if (a.re != NO_VALUE && a.im != NO_VALUE && b.re != NO_VALUE) {
      turned.re = choose(builder, size, turned.re, a.re);
      turned.im = choose(builder, size, turned.im, a.im);
    }
    a = turned;
    divisor = unary(builder, OP_ABS,
                    sum(builder, product(builder, b.re, along), product(builder, b.im, across)));
  }
  return (Value){ratio(builder, a.re, divisor), ratio(builder, a.im, divisor),
                 a.complex || b.complex};
}

// growth(x) * wave(y). The product also takes x, in case the growth alone overflows.
static int grown(Builder *builder, Op growth, int x, Op wave, int y) {
  Op op = growth == OP_EXP ? (wave == OP_COS ? OP_EXP_COS : OP_EXP_SIN)
                           : (wave == OP_COS ? OP_HYPERBOLIC_COS : OP_HYPERBOLIC_SIN);
  return emit_operation(builder, op, unary(builder, growth, x), x, unary(builder, wave, y));
}

static Value complex_exp(Builder *builder, Value z) {
  if (z.im == NO_VALUE) return (Value){unary(builder, OP_EXP, z.re), NO_VALUE, true};
  if (z.re == NO_VALUE)
    return (Value){unary(builder, OP_COS, z.im), unary(builder, OP_SIN, z.im), true};
  return (Value){grown(builder, OP_EXP, z.re, OP_COS, z.im),
                 grown(builder, OP_EXP, z.re, OP_SIN, z.im), true};
}

// What rounding took from `square`, which is x * x.
static int lost_from_square(Builder *builder, int x, int square) {
  return emit_operation(builder, OP_FMA, x, x, minus(builder, square));
}

// What rounding took from |z|^2 is all of its logarithm near the unit circle.
static int log_of_length(Builder *builder, Value z) {
  int re = product(builder, z.re, z.re);
  int im = product(builder, z.im, z.im);
  int square = sum(builder, re, im);
  int lost_from_sum = difference(builder, binary(builder, OP_MIN, re, im),
                                 difference(builder, square, binary(builder, OP_MAX, re, im)));
  int lost =
      sum(builder, lost_from_sum,
          sum(builder, lost_from_square(builder, z.re, re), lost_from_square(builder, z.im, im)));
  return product(builder, emit_constant(builder, 0.5),
                 sum(builder, unary(builder, OP_LOG, square), ratio(builder, lost, square)));
}

// Here and in the root, the plain result stands unless it is extreme.
static Value complex_log(Builder *builder, Value z) {
  return (Value){emit_operation(builder, OP_LOG_LENGTH, log_of_length(builder, z), z.re, z.im),
                 binary(builder, OP_ATAN2, z.im, z.re), true};
}

static Value complex_sqrt(Builder *builder, Value z) {
  int mean =
      product(builder, emit_constant(builder, 0.5),
              sum(builder, binary(builder, OP_HYPOT, z.re, z.im), unary(builder, OP_ABS, z.re)));
  int large = emit_operation(builder, OP_LARGER_ROOT, unary(builder, OP_SQRT, mean), z.re, z.im);
  int small = binary(builder, OP_SMALLER_ROOT, large, z.im);
  int left = binary(builder, OP_LESS, z.re, NO_VALUE);
  return (Value){choose(builder, left, small, large),
                 binary(builder, OP_COPY_SIGN, choose(builder, left, large, small), z.im), true};
}

static Value complex_wave(Builder *builder, Op op, Value z) {
  switch (op) {
    case OP_SIN:
      return (Value){grown(builder, OP_COSH, z.im, OP_SIN, z.re),
                     grown(builder, OP_SINH, z.im, OP_COS, z.re), true};
    case OP_COS:
      return (Value){grown(builder, OP_COSH, z.im, OP_COS, z.re),
                     minus(builder, grown(builder, OP_SINH, z.im, OP_SIN, z.re)), true};
    default:
      return (Value){grown(builder, op, z.re, OP_COS, z.im),
                     grown(builder, op == OP_SINH ? OP_COSH : OP_SINH, z.re, OP_SIN, z.im), true};
  }
}

// Kahan's form. Beyond 22 the real part is 1 to rounding, and the square could overflow.
static Value complex_tanh(Builder *builder, Value z) {
  int one = emit_constant(builder, 1);
  int t = unary(builder, OP_TAN, z.im);
  int beta = sum(builder, one, product(builder, t, t));
  int s = unary(builder, OP_SINH, z.re);
  int divisor = sum(builder, one, product(builder, beta, product(builder, s, s)));
  int re = product(builder, product(builder, beta, s), unary(builder, OP_COSH, z.re));
  int is_far = binary(builder, OP_LESS, emit_constant(builder, 22), unary(builder, OP_ABS, z.re));
  int is_infinite = unary(builder, OP_IS_INFINITE, z.re);
  int sign = binary(builder, OP_COPY_SIGN, one, z.re);
  // An angle that is not finite gives NaN, but for a real part of 0 or infinity.
  re = choose(builder, is_far, sum(builder, sign, difference(builder, t, t)),
              ratio(builder, re, divisor));
  re = choose(builder, is_infinite, sign, choose(builder, z.re, re, z.re));
  return (Value){re,
                 choose(builder, is_infinite, NO_VALUE,
                        choose(builder, z.im, ratio(builder, t, divisor), z.im)),
                 true};
}

// The real part of exp(z) - 1 cancels only for small z, where it is expm1(x) cos(y) - 2 sin(y/2)^2.
static Value complex_expm1(Builder *builder, Value z) {
  int one = emit_constant(builder, 1);
  Value whole = complex_exp(builder, z);
  int half = unary(builder, OP_SIN, product(builder, emit_constant(builder, 0.5), z.im));
  int near = difference(
      builder, product(builder, unary(builder, OP_EXPM1, z.re), unary(builder, OP_COS, z.im)),
      product(builder, sum(builder, half, half), half));
  return (Value){choose(builder, binary(builder, OP_LESS, one, z.re),
                        difference(builder, whole.re, one), near),
                 whole.im, true};
}

// The exponent, if it is a whole constant from 1 to `most`, and else 0.
static int small_power(const Builder *builder, Value exponent, int most) {
  if (exponent.complex) return 0;
  Instruction known = builder->program->instructions[exponent.re];
  bool small = known.op == OP_CONSTANT && known.constant >= 1 && known.constant <= most;
  return small && known.constant == floor(known.constant) ? (int)known.constant : 0;
}

static Value choose_value(Builder *builder, int condition, Value a, Value b) {
  return (Value){choose(builder, condition, a.re, b.re), choose(builder, condition, a.im, b.im),
                 a.complex || b.complex};
}

static int both(Builder *builder, int a, int b) {
  return binary(builder, OP_AND, a, b);
}

// Where the exponent is whole and the squares stay in range, they replace `general`.
static Value prefer_squaring(Builder *builder, Value base, Value exponent, Value general) {
  int n = exponent.re;
  int whole = both(builder, binary(builder, OP_EQUAL, n, unary(builder, OP_FLOOR, n)),
                   binary(builder, OP_LESS, unary(builder, OP_ABS, n),
                          emit_constant(builder, SQUARED_POWERS_END)));
  if (exponent.im != NO_VALUE) whole = both(builder, whole, unary(builder, OP_NOT, exponent.im));
  n = choose(builder, whole, n, NO_VALUE);
  Value squared = {emit_operation(builder, OP_WHOLE_POWER_RE, base.re, base.im, n),
                   emit_operation(builder, OP_WHOLE_POWER_IM, base.re, base.im, n), true};
  int in_range = unary(builder, OP_IS_FINITE, sum(builder, squared.re, squared.im));
  return choose_value(builder, both(builder, n, in_range), squared, general);
}

static Value complex_power(Builder *builder, Value base, Value exponent) {
  Value result = complex_exp(builder, times(builder, exponent, complex_log(builder, base)));
  result = prefer_squaring(builder, base, exponent, result);
  int of_zero = choose(builder, binary(builder, OP_LESS, NO_VALUE, exponent.re), NO_VALUE,
                       emit_constant(builder, NAN));
  result = choose_value(builder, binary(builder, OP_OR, base.re, base.im), result,
                        (Value){of_zero, of_zero, true});
  return choose_value(builder, binary(builder, OP_OR, exponent.re, exponent.im), result,
                      real_value(emit_constant(builder, 1)));
}

static Value power(Builder *builder, Value base, Value exponent) {
  int factors = small_power(builder, exponent, MAX_EXPANDED_POWER);
  if (factors > 0) {
    Value result = base;
    for (int i = 1; i < factors; i++) result = times(builder, result, base);
    return result;
  }
  if (!base.complex && !exponent.complex)
    return real_value(binary(builder, OP_POW, base.re, exponent.re));
  factors = small_power(builder, exponent, SQUARED_POWERS_END - 1);
  if (factors == 0) return complex_power(builder, base, exponent);
  Value result = base;
  for (int bit = 30 - __builtin_clz((unsigned)factors); bit >= 0; bit--) {
    result = times(builder, result, result);
    if (factors >> bit & 1) result = times(builder, result, base);
  }
  return result;
}

void check_real(Builder *builder, Value value, const char *label) {
  if (value.complex)
    MISTAKE(builder->error, builder->position,
            "'%s' needs a real value, given a complex one; use re, im or abs", label);
}

static Value apply_real(Builder *builder, const Node *node, const Value *arguments) {
  for (int i = 0; i < (node->op == OP_SELECT ? 1 : 3); i++)
    check_real(builder, arguments[i], node->label);
  int a = arguments[0].re;
  int b = arguments[1].re;
  int c = arguments[2].re;
  switch (node->op) {
    case OP_SELECT:
      return choose_value(builder, a, arguments[1], arguments[2]);
    case OP_COMPLEX:
      return (Value){a, b, true};
    case OP_CLAMP:
      return real_value(binary(builder, OP_MIN, c, binary(builder, OP_MAX, a, b)));
    case OP_TO_RADIANS:
      return real_value(product(builder, a, emit_constant(builder, PI / 180)));
    case OP_TO_DEGREES:
      return real_value(product(builder, a, emit_constant(builder, 180 / PI)));
    default:
      return real_value(emit_operation(builder, node->op, a, b, c));
  }
}

static Value apply_complex(Builder *builder, const Node *node, const Value *arguments) {
  Value a = arguments[0];
  Value b = arguments[1];
  switch (node->op) {
    case OP_EQUAL:
    case OP_NOT_EQUAL:
      return real_value(binary(builder, node->op == OP_EQUAL ? OP_AND : OP_OR,
                               binary(builder, node->op, a.re, b.re),
                               binary(builder, node->op, a.im, b.im)));
    case OP_ABS:
      return real_value(binary(builder, OP_HYPOT, a.re, a.im));
    case OP_EXP:
      return complex_exp(builder, a);
    case OP_EXPM1:
      return complex_expm1(builder, a);
    case OP_TANH:
      return complex_tanh(builder, a);
    case OP_LOG:
      return complex_log(builder, a);
    case OP_SQRT:
      return complex_sqrt(builder, a);
    case OP_SIN:
    case OP_COS:
    case OP_SINH:
    case OP_COSH:
      return complex_wave(builder, node->op, a);
    default:
      return apply_real(builder, node, arguments);
  }
}

Value apply(Builder *builder, const Node *node, const Value *arguments) {
  Value a = arguments[0];
  Value b = arguments[1];
  bool complex = a.complex || b.complex;
  switch (node->op) {
    case OP_ADD:
      return (Value){sum(builder, a.re, b.re), sum(builder, a.im, b.im), complex};
    case OP_SUBTRACT:
      return (Value){difference(builder, a.re, b.re), difference(builder, a.im, b.im), complex};
    case OP_MULTIPLY:
      return times(builder, a, b);
    case OP_DIVIDE:
      return over(builder, a, b);
    case OP_NEGATE:
      return (Value){minus(builder, a.re), minus(builder, a.im), complex};
    case OP_POW:
      return power(builder, a, b);
    case OP_CONJ:
      return (Value){a.re, minus(builder, a.im), complex};
    case OP_RE:
      return real_value(or_zero(builder, a.re));
    case OP_IM:
      return real_value(or_zero(builder, a.im));
    case OP_ABS2:
      return real_value(or_zero(builder, squared_length(builder, a)));
    case OP_ARG:
      return real_value(binary(builder, OP_ATAN2, a.im, a.re));
    default:
      return (complex ? apply_complex : apply_real)(builder, node, arguments);
  }
}
