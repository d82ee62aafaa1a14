// Each view stands for the instructions that hold its latest value, so only its first load and its
// last store reach memory.
#include "runtime/compiler/lowering.h"

#include <string.h>

#include "runtime/compiler/draft.h"
#include "runtime/compiler/steps.h"

// A store is kept unless it proves dead within this many steps, which bounds the time.
#define STEPS_AHEAD 256

typedef struct {
  int16_t re, im;
} Pair;

typedef struct {
  View view;
  Pair value;
  const Step *writer;  // NULL if memory needs no store
} Slot;

typedef struct {
  const Graph *graph;
  const Step *step;
  Fusion *fusion;
  FusedRun *run;
  Slot slots[MAX_KERNEL_PARAMETERS];
} Lowering;

static int16_t append(Lowering *lowering, Instruction instruction) {
  lowering->fusion->instructions[lowering->fusion->count] = instruction;
  return (int16_t)lowering->fusion->count++;
}

static Instruction operation(Op op, DType precision, int16_t a, int16_t b) {
  return (Instruction){
      .op = (int16_t)op, .precision = (uint8_t)precision, .arguments = {a, b, NO_VALUE, NO_VALUE}};
}

static Pair append_parts(Lowering *lowering, Instruction read, DType dtype) {
  Pair value = {append(lowering, read), NO_VALUE};
  read.part = 1;
  if (dtype_is_complex(dtype)) value.im = append(lowering, read);
  return value;
}

// A scalar's view is empty, at the place where the tape keeps its value.
static int16_t parameter_of(Lowering *lowering, View view) {
  int16_t number = 0;
  Fusion *fusion = lowering->fusion;
  while (number < fusion->parameter_count && !views_are_same(&view, &lowering->slots[number].view))
    number++;
  if (number < fusion->parameter_count) return number;
  lowering->slots[number] = (Slot){view, {NO_VALUE, NO_VALUE}, NULL};
  lowering->run->arguments[number].data = view.data;
  fusion->parameters[fusion->parameter_count++] = (KernelParameter){
      (int32_t)view.count, view.private_columns, (int32_t)(view.bytes / dtype_bytes(view.dtype)),
      (uint8_t)view.dtype,
      .is_aligned_as_complex =
          view.count > 1 && (intptr_t)view.data % dtype_bytes(dtype_complex(view.dtype)) == 0};
  return number;
}

static Pair load(Lowering *lowering, View view) {
  Instruction read = operation(OP_LOAD, dtype_real(view.dtype), NO_VALUE, NO_VALUE);
  read.number = parameter_of(lowering, view);
  Pair *held = &lowering->slots[read.number].value;
  return held->re != NO_VALUE ? *held : (*held = append_parts(lowering, read, view.dtype));
}

static int16_t load_scalar(Lowering *lowering, const double *value) {
  View view = {(const char *)value, .dtype = FLOAT64};
  lowering->run->arguments[parameter_of(lowering, view)].value = *value;
  return load(lowering, view).re;
}

static void store(Lowering *lowering, View view, Pair value) {
  Slot *slot = &lowering->slots[parameter_of(lowering, view)];
  int16_t *parts[] = {&value.re, &value.im};
  for (int i = 0; i < dtype_parts(view.dtype) && dtype_real(view.dtype) == FLOAT32; i++) {
    if (lowering->fusion->instructions[*parts[i]].precision == FLOAT64)
      *parts[i] = append(lowering, operation(OP_NARROW, FLOAT32, *parts[i], NO_VALUE));
  }
  *slot = (Slot){slot->view, value, lowering->step};
}

static Pair scaled(Lowering *lowering, Pair value, const Transform *transform) {
  if (transform->scale == 1) return value;
  int16_t factor = load_scalar(lowering, &transform->scale);
  value.re = append(lowering, operation(OP_MULTIPLY, transform->precision, value.re, factor));
  if (value.im != NO_VALUE)
    value.im = append(lowering, operation(OP_MULTIPLY, transform->precision, value.im, factor));
  return value;
}

static void lower_pass(Lowering *lowering) {
  const Step *step = lowering->step;
  const Transform *transform = &step->vertex->node->transform;
  const View *in = LIST_AT(lowering->graph->views, View, step->first_view);
  const View *out = in + 1;
  bool inverse = transform->inverse != (transform->trig_type == 3);
  bool is_last = step->pass == step->vertex->passes - 1;
  // The scale comes where the plain commands have it, so that both overflow for the same data.
  bool is_type_3 = inverse && step->lines.family == FAMILY_TRIG_2_3;
  bool scales = is_type_3 || transform->trig_type == 1 ? step->pass == 0 : is_last;
  bool scales_input = is_type_3 || (inverse && step->lines.family == FAMILY_REAL);
  Pair value = load(lowering, *in);
  if (scales && scales_input) value = scaled(lowering, value, transform);
  Instruction pass = operation(OP_TRANSFORM, transform->precision, value.re, value.im);
  pass.part = (uint8_t)(inverse * TRANSFORM_INVERSE + transform->sine * TRANSFORM_SINE);
  pass.constant = transform->ortho ? sqrt(2) : 1;
  value = append_parts(lowering,
                       operation(OP_RESULT, transform->precision, append(lowering, pass), NO_VALUE),
                       out->dtype);
  if (step->end_view - step->first_view > 2)
    lowering->slots[parameter_of(lowering, *in)].writer = NULL;
  store(lowering, *out, scales && !scales_input ? scaled(lowering, value, transform) : value);
}

static Digit digit_along(const Step *step, int axis, int64_t stride) {
  const FormulaRun *map = step->vertex->map;
  int64_t divisor = 1;
  for (int later = axis + 1; later < map->program->signature.rank; later++)
    divisor *= map->arguments.dims[later];
  return (Digit){step->lines.length, step->member * step->lines.length, (int32_t)divisor,
                 (int32_t)map->arguments.dims[axis], (int32_t)stride};
}

static Pair load_broadcast(Lowering *lowering, View view, unsigned axes) {
  int16_t place = NO_VALUE;
  int64_t stride = 1;
  for (int axis = MAX_RANK - 1; axis >= 0; axis--) {
    if (!((axes >> axis) & 1)) continue;
    Instruction sum = operation(OP_PLACE, FLOAT64, place, NO_VALUE);
    sum.digit = digit_along(lowering->step, axis, stride);
    stride *= sum.digit.length;
    place = append(lowering, sum);
  }
  Instruction gather = operation(OP_GATHER, dtype_real(view.dtype), place, NO_VALUE);
  gather.number = parameter_of(lowering, view);
  return append_parts(lowering, gather, view.dtype);
}

static int16_t lower_load(Lowering *lowering, const Instruction *read, Pair *latest) {
  const FormulaRun *map = lowering->step->vertex->map;
  const Binding *binding = &map->program->signature.bindings[read->number];
  if (binding->kind == BOUND_SCALAR)
    return load_scalar(lowering, &map->arguments.words[read->number].value);
  if (latest->re == NO_VALUE) {
    View view = map_view(lowering->step, read->number);
    *latest =
        view.is_broadcast ? load_broadcast(lowering, view, binding->axes) : load(lowering, view);
  }
  return (int16_t)(read->part ? latest->im : latest->re);
}

static void lower_map(Lowering *lowering) {
  const FormulaRun *map = lowering->step->vertex->map;
  int16_t values[MAX_FUSED_INSTRUCTIONS];
  Pair loaded[MAX_FORMULA_NAMES];
  memset(loaded, NO_VALUE, sizeof loaded);
  FOR_EACH_INSTRUCTION(at, map->program) {
    int16_t *value = &values[at - map->program->instructions];
    Instruction copy = operation((Op)at->op, (DType)at->precision, NO_VALUE, NO_VALUE);
    FOR_EACH_ARGUMENT(k, at) copy.arguments[k] = values[at->arguments[k]];
    copy.constant = at->op == OP_SIZE ? (double)map->arguments.dims[at->number] : at->constant;
    if (at->op == OP_INDEX || at->op == OP_MODE)
      copy.digit = digit_along(lowering->step, at->number, 1);
    if (at->op == OP_SIZE || copy.digit.elements == 1) copy.op = OP_CONSTANT;
    if (at->op == OP_STORE) {
      store(lowering, map_view(lowering->step, at->number),
            (Pair){copy.arguments[0], copy.arguments[1]});
    } else {
      *value = (int16_t)(at->op == OP_LOAD ? lower_load(lowering, at, &loaded[at->number])
                                           : append(lowering, copy));
    }
  }
}

static bool is_dead(const Schedule *schedule, Span span, const Slot *slot) {
  for (int64_t next = span.end; next < span.horizon; next++) {
    const Step *step = placed_at(schedule, next)->step;
    if (next == span.end + STEPS_AHEAD) return false;
    if (slot->view.is_temporary && step->vertex->node->call != slot->writer->vertex->node->call)
      continue;
    FOR_EACH_VIEW(view, &schedule->graph, step) {
      if (!view->is_written && views_overlap(&slot->view, view)) return false;
      if (view->is_written && view_lies_in(&slot->view, view)) return true;
    }
  }
  return slot->view.is_temporary;
}

bool lower_steps(Schedule *schedule, Span span) {
  const Graph *graph = &schedule->graph;
  Fusion *fusion = memset(schedule->fusion, 0, sizeof *fusion);
  schedule->kernel = (Command){COMMAND_FUSED, .fused = {fusion, .times = 1}};
  Lowering lowering = {graph, NULL, fusion, .run = &schedule->kernel.fused};
  Draft draft = {.view_count = 0};
  for (int64_t i = span.first; i < span.end; i++) {
    lowering.step = placed_at(schedule, i)->step;
    fusion->most_transforms =
        (int16_t)max64(fusion->most_transforms, placed_at(schedule, i)->most_transforms);
    if (draft_fit(&draft, graph, lowering.step) == FIT_NONE) return false;
    draft_add(&draft, graph, lowering.step);
    (lowering.step->kind == STEP_PASS ? lower_pass : lower_map)(&lowering);
  }
  for (int16_t number = 0; number < fusion->parameter_count; number++) {
    const Slot *slot = &lowering.slots[number];
    if (!slot->writer || is_dead(schedule, span, slot)) continue;
    Instruction write =
        operation(OP_STORE, dtype_real(slot->view.dtype), slot->value.re, slot->value.im);
    write.number = number;
    append(&lowering, write);
  }
  fusion->lines = draft.lines;
  fusion->loops = (int16_t)(span.end - span.first == schedule->order.count &&
                            graph->count == graph->tape->nodes.count);
  fusion->count = prune(fusion->instructions, fusion->count);
  FOR_EACH_INSTRUCTION(at, fusion) {
    fusion->parameters[at->number].is_read |= at->op == OP_LOAD || at->op == OP_GATHER;
    fusion->parameters[at->number].is_written |= at->op == OP_STORE;
    fusion->transform_count = (int16_t)(fusion->transform_count + (at->op == OP_TRANSFORM));
  }
  return true;
}
