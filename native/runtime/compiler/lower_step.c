#include "runtime/compiler/lower_step.h"

static int16_t operate(Draft *draft, int op, DType precision, int a, int b) {
  return draft_add(draft, (FusedNode){.op = (int16_t)op, .precision = (uint8_t)precision}, a, b,
                   NO_VALUE);
}

static int16_t constant(Draft *draft, DType precision, double value) {
  return draft_add(
      draft, (FusedNode){.op = OP_CONSTANT, .constant = value, .precision = (uint8_t)precision},
      NO_VALUE, NO_VALUE, NO_VALUE);
}

static int16_t add_digit(Draft *draft, const Step *step, int sum, int64_t divisor, int64_t length,
                         int64_t stride) {
  FusedNode node = {.op = NODE_DIGIT,
                    .digit = {step->part * step->lines.length, (int32_t)divisor, (int32_t)length,
                              (int32_t)stride},
                    .side = (uint8_t)draft_side(draft, step->lines.length)};
  return draft_add(draft, node, sum, NO_VALUE, NO_VALUE);
}

static Pair scaled(Draft *draft, Pair value, DType precision, double scale) {
  if (scale == 1) return value;
  int16_t factor = draft_scalar(draft, scale);
  value.re = operate(draft, OP_MULTIPLY, precision, value.re, factor);
  if (value.im != NO_VALUE) value.im = operate(draft, OP_MULTIPLY, precision, value.im, factor);
  return value;
}

// The pointwise work that came before the first pass learns its lines.
static void adopt_lines(Draft *draft, const Lines *lines) {
  Fusion *fusion = draft->fusion;
  if (fusion->lines.family != FAMILY_NONE) return;
  int64_t size = fusion->lines.length;
  fusion->lines = *lines;
  FOR_EACH_NODE(node, fusion) {
    if (node->side != SIDE_UNIFORM) node->side = (uint8_t)draft_side(draft, size);
  }
}

static void lower_pass(Draft *draft, const Step *step) {
  const WholeTransform *whole = step->whole;
  adopt_lines(draft, &step->lines);
  Pair value = draft_load(draft, step->in, NO_VALUE);
  if (step->scales_input) value = scaled(draft, value, whole->precision, step->scale);
  FusedNode node = {.precision = (uint8_t)whole->precision,
                    .side = (uint8_t)draft_side(draft, step->out.count)};
  FusedNode transform = node;
  transform.op = NODE_TRANSFORM;
  transform.inverse = whole->inverse != (whole->trig_type == 3);
  transform.sine = whole->sine;
  transform.constant = whole->ortho ? sqrt(2) : 1;
  draft->fusion->transform_count++;
  int16_t source = draft_add(draft, transform, value.re, value.im, NO_VALUE);
  node.op = NODE_RESULT;
  value = (Pair){draft_add(draft, node, source, NO_VALUE, NO_VALUE), NO_VALUE};
  node.part = 1;
  if (dtype_is_complex(step->out.dtype))
    value.im = draft_add(draft, node, source, NO_VALUE, NO_VALUE);
  if (step->consumes) draft_discard(draft, step->in);
  if (!step->scales_input) value = scaled(draft, value, whole->precision, step->scale);
  draft_store(draft, step->out, value);
}

static Pair product(Draft *draft, DType precision, Pair a, Pair b) {
  Pair result = {operate(draft, OP_MULTIPLY, precision, a.re, b.re), NO_VALUE};
  if (a.im != NO_VALUE) result.im = operate(draft, OP_MULTIPLY, precision, a.im, b.re);
  if (a.im == NO_VALUE || b.im == NO_VALUE) return result;
  result.re = operate(draft, OP_SUBTRACT, precision, result.re,
                      operate(draft, OP_MULTIPLY, precision, a.im, b.im));
  result.im = operate(draft, OP_ADD, precision, result.im,
                      operate(draft, OP_MULTIPLY, precision, a.re, b.im));
  return result;
}

static void lower_remap(Draft *draft, const Step *step) {
  const Remap *remap = &step->command->remap;
  DType precision = (DType)max64(dtype_real(remap->from_type), dtype_real(remap->to_type));
  int offset = NO_VALUE;
  for (const RemapAxis *axis = remap->axes; axis < remap->axes + remap->rank; axis++) {
    if (axis->mapped_step)
      offset = add_digit(draft, step, offset, axis->step, axis->length, axis->mapped_step);
  }
  Pair value = scaled(draft, draft_load(draft, pointwise_region(step, 0, false), offset), precision,
                      remap->scale);
  if (remap->conjugates && value.im != NO_VALUE)
    value.im = operate(draft, OP_NEGATE, precision, value.im, NO_VALUE);
  if (remap->effect == REMAP_MULTIPLY)
    value = product(draft, precision, draft_load(draft, pointwise_region(step, 1, false), NO_VALUE),
                    value);
  if (value.im == NO_VALUE) value.im = constant(draft, precision, 0);
  draft_store(draft, pointwise_region(step, 1, true), value);
}

// The sum of an element's indices on these axes, each times its stride in an array that has only
// those.
static int offset_along(Draft *draft, const Step *step, unsigned axes) {
  const FormulaRun *run = &step->command->formula;
  int offset = NO_VALUE;
  int64_t divisor = 1;
  int64_t stride = 1;
  for (int axis = run->program->signature.rank - 1; axis >= 0; axis--) {
    int64_t length = run->arguments.dims[axis];
    if ((axes >> axis) & 1) {
      offset = add_digit(draft, step, offset, divisor, length, stride);
      stride *= length;
    }
    divisor *= length;
  }
  return offset;
}

static int16_t lower_load(Draft *draft, const Step *step, const Instruction *load,
                          int16_t *scalars) {
  const FormulaRun *run = &step->command->formula;
  const Binding *binding = &run->program->signature.bindings[load->number];
  if (binding->kind == BOUND_SCALAR) {
    if (!scalars[load->number])
      scalars[load->number] =
          (int16_t)(draft_scalar(draft, run->arguments.words[load->number].value) + 1);
    return (int16_t)(scalars[load->number] - 1);
  }
  Region region = pointwise_region(step, load->number, false);
  Pair value = draft_load(
      draft, region,
      region.is_dense || binding->single ? NO_VALUE : offset_along(draft, step, binding->axes));
  return (int16_t)(load->part ? value.im : value.re);
}

static void lower_formula(Draft *draft, const Step *step) {
  const FormulaRun *run = &step->command->formula;
  int16_t values[MAX_FUSED_NODES];
  int16_t scalars[MAX_FORMULA_NAMES] = {0};  // nodes, plus 1
  FOR_EACH_INSTRUCTION(at, run->program) {
    int16_t *value = &values[at - run->program->instructions];
    DType precision = program_precision(run->program, at);
    int16_t given[NODE_ARGUMENTS];
    for (int k = 0; k < NODE_ARGUMENTS; k++)
      given[k] = (int16_t)(at->arguments[k] == NO_VALUE ? NO_VALUE : values[at->arguments[k]]);
    FusedNode node = {.op = at->op, .precision = (uint8_t)precision};
    if (at->op == OP_CONSTANT || at->op == OP_SIZE) {
      *value = constant(draft, precision,
                        at->op == OP_SIZE ? (double)run->arguments.dims[at->number] : at->constant);
    } else if (at->op == OP_LOAD) {
      *value = lower_load(draft, step, at, scalars);
    } else if (at->op == OP_STORE) {
      draft_store(draft, pointwise_region(step, at->number, true), (Pair){given[0], given[1]});
    } else if (at->op == OP_INDEX || at->op == OP_MODE) {
      if (at->op == OP_INDEX) node.op = NODE_CAST;
      node.digit.length = (int32_t)run->arguments.dims[at->number];
      *value =
          draft_add(draft, node, offset_along(draft, step, 1U << at->number), NO_VALUE, NO_VALUE);
    } else {
      *value = draft_add(draft, node, given[0], given[1], given[2]);
    }
  }
}

void lower_step(Draft *draft, const Step *step) {
  if (step->kind == STEP_PASS) {
    lower_pass(draft, step);
  } else if (step->command->kind == COMMAND_FORMULA) {
    lower_formula(draft, step);
  } else if (step->command->kind == COMMAND_REMAP) {
    lower_remap(draft, step);
  } else {
    draft_store(draft, pointwise_region(step, 1, true),
                draft_load(draft, pointwise_region(step, 0, false), NO_VALUE));
  }
}
