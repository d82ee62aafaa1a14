#include "ops/formula/stages/values.h"

#include <string.h>

#include "ops/formula/stages/fields.h"
#include "ops/formula/stages/shapes.h"
#include "ops/formula/stages/value.h"

// A node in one of its frames.
typedef struct {
  Cutter *cutter;
  const Node *node;
  const Facts *facts;
  int shape, inner;  // of its frame, and of its arguments'
} Framed;

static DType type_of(const Cutter *cutter, bool is_complex) {
  return is_complex ? dtype_complex(cutter->precision) : cutter->precision;
}

static bool fits(Framed place, const Shape *shape) {
  int64_t steps[MAX_RANK];
  return shape_size(shape) == 1 ||
         shape_broadcast_steps(shape, shape_at(place.cutter, place.shape), steps);
}

static Value *check_fits(Framed place, Value *value) {
  Cutter *cutter = place.cutter;
  const Node *node = place.node;
  if (!value || fits(place, shape_at(cutter, value->shape))) return value;
  const char *name = node->name != NO_NAME ? cutter->uses[node->name].name->text
                     : node->label         ? node->label
                     : node->op == OP_LET  ? "let"
                                           : "[]";
  refuse_broadcast(cutter->tree, node->position, name, shape_at(cutter, value->shape),
                   shape_at(cutter, place.shape), cutter->error);
  return NULL;
}

static Value *index_value(Framed place, Op op, Shape frame, int axis) {
  if (frame.dims[axis] == 1) return constant_value(place.cutter, place.node, 0);
  for (int other = 0; other < frame.rank; other++)
    frame.dims[other] = other == axis ? frame.dims[axis] : 1;
  return add_value(
      place.cutter, place.node,
      (Value){.op = op, shape_number(place.cutter, &frame), .number = axis - frame.rank});
}

static Value *placed_value(Framed place) {
  Cutter *cutter = place.cutter;
  const Node *node = place.node;
  const Shape frame = *shape_at(cutter, place.shape);
  if (node->op == OP_RAND || node->op == OP_RANDN)
    return add_value(cutter, node, (Value){.op = node->op, place.shape, .number = node->site});
  int axis = node->integers[0] + (node->integers[0] < 0 ? frame.rank : 0);
  if (axis < 0 || axis >= frame.rank) {
    MISTAKE(cutter->error, node->position,
            "'%s' names axis %d, but the formula's shape has %d axes%s", node->label,
            node->integers[0], frame.rank,
            frame.rank ? "" : "; if no array shows the shape, call over(...)");
    return NULL;
  }
  if (node->op == OP_MODE && (place.facts->halved_around >> (frame.rank - 1 - axis)) & 1)
    MISTAKE(cutter->error, node->position,
            "axis %d is halved here, so its bins are 0 to n/2; write index(%d)", axis,
            node->integers[0]);
  return node->op == OP_SIZE ? constant_value(cutter, node, (double)frame.dims[axis])
                             : index_value(place, node->op, frame, axis);
}

static Field read_name(Framed place) {
  Cutter *cutter = place.cutter;
  const int name = place.node->name;
  if (!cutter->uses[name].array)
    return scalar_field(cutter,
                        add_value(cutter, place.node, (Value){.op = OP_SCALAR, .number = name}));
  Field field = field_like(cutter, components_of(&cutter->uses[name]));
  for (int i = 0; i < field_size(field); i++)
    field.values[i] = load_value(cutter, place.node, buffer_of(cutter, name, i));
  return field;
}

// In any type, unless it has to be made.
static Value *reachable(Framed place, Value *value) {
  if (!value || place.node->name != NO_NAME) return value;
  DType dtype = home_of(value) ? home_of(value)->dtype : type_of(place.cutter, value->is_complex);
  return resident_value(place.cutter, place.node, value, place.inner, dtype);
}

static Value *neighbour(Framed place, Value *value) {
  Cutter *cutter = place.cutter;
  const Node *node = place.node;
  if (!(value = reachable(place, value))) return NULL;
  const int rank = shape_at(cutter, value->shape)->rank;
  if (node->integer_count != rank) {
    MISTAKE(cutter->error, node->position,
            "'%s' needs %d offsets, one for each of its axes, given %d",
            node->name == NO_NAME ? "[]" : cutter->uses[node->name].name->text, rank,
            node->integer_count);
  }
  Value moved = {{NULL, value}, .op = OP_NEIGHBOUR, value->shape, value->is_complex, rank};
  if (memcmp(node->integers, moved.integers, sizeof moved.integers) == 0) return value;
  memcpy(moved.integers, node->integers, sizeof moved.integers);
  return add_value(cutter, node, moved);
}

static Value *gather(Framed place, Value *indices, Value *source) {
  if (!(source = reachable(place, source))) return NULL;
  return add_value(place.cutter, place.node,
                   (Value){{indices, source},
                           .op = OP_GATHER,
                           indices ? indices->shape : 0,
                           source->is_complex,
                           place.node->integer_count});
}

// It keeps its axes unless only dropping them lets it fit.
static Value *reduce(Framed place, Value *term) {
  Cutter *cutter = place.cutter;
  const Node *node = place.node;
  const Facts *facts = place.facts;
  Value total = {{term},           .op = node->op,           shape_number(cutter, &facts->shape),
                 term->is_complex, (int32_t)node->reduction, {place.inner},
                 facts->axes};
  Value *kept = store_value(cutter, add_value(cutter, node, total));
  Shape dropped = {0};
  for (int axis = 0; axis < facts->shape.rank; axis++) {
    if (!((facts->axes >> axis) & 1)) dropped.dims[dropped.rank++] = facts->shape.dims[axis];
  }
  if (fits(place, &facts->shape) || !fits(place, &dropped)) return kept;
  return add_value(
      cutter, node,
      (Value){{NULL, kept}, .op = OP_RESHAPE, shape_number(cutter, &dropped), term->is_complex});
}

static bool only_crops(Framed place) {
  const Shape *from = shape_at(place.cutter, place.inner);
  for (int axis = 0; axis < from->rank; axis++) {
    if (place.facts->shape.dims[axis] > from->dims[axis]) return false;
  }
  return true;
}

// It is read where it is used, and needs no stage of its own.
static Value *crop(Framed place, Value *whole) {
  Cutter *cutter = place.cutter;
  const Shape *shape = &place.facts->shape;
  Value *offset = NULL;
  for (int axis = 0; axis < shape->rank; axis++)
    offset = operation_value(
        cutter, place.node, OP_PLACE,
        (Value *[MAX_ARGUMENTS]){index_value(place, OP_INDEX, *shape, axis), offset});
  Value *source =
      resident_value(cutter, place.node, whole, place.inner, type_of(cutter, whole->is_complex));
  return add_value(cutter, place.node,
                   (Value){{offset, source},
                           .op = OP_GATHER,
                           shape_number(cutter, shape),
                           whole->is_complex,
                           shape->rank});
}

static Value *over_points(Framed place, Value *value) {
  double points = 1;
  for (int axis = 0; axis < place.facts->shape.rank; axis++)
    points *= (place.facts->axes >> axis) & 1 ? (double)place.facts->shape.dims[axis] : 1;
  return operation_value(
      place.cutter, place.node, OP_MULTIPLY,
      (Value *[MAX_ARGUMENTS]){value, constant_value(place.cutter, place.node, 1 / points)});
}

static Value *take_whole(Framed place, Value *const given[MAX_ARGUMENTS]) {
  Cutter *cutter = place.cutter;
  const Facts *facts = place.facts;
  const Op op = facts->op;
  const int data = op == OP_TRIDIAGONAL ? 3 : 0;
  if (op == OP_RFFT && given[0]->is_complex)
    MISTAKE(cutter->error, place.node->position,
            "'rfft' needs a real value, given a complex one; use fft, or re, im or abs");
  bool has_complex_bands = false;
  for (int k = 0; k < data; k++) has_complex_bands |= given[k]->is_complex;
  bool takes_complex = op == OP_FFT || op == OP_IFFT || op == OP_IRFFT || has_complex_bands ||
                       given[data]->is_complex;
  Value whole = {.op = op,
                 shape_number(cutter, &facts->shape),
                 op == OP_RFFT || (takes_complex && op != OP_IRFFT),
                 .axes = facts->axes,
                 (uint32_t)facts->last_axis};
  for (int k = 0; k < data; k++)
    whole.arguments[k] = resident_value(cutter, place.node, given[k], given[k]->shape,
                                        type_of(cutter, has_complex_bands));
  const DType dtype = type_of(cutter, takes_complex);
  // A real inverse destroys its input. The copy that it gets takes its scale, which saves a pass.
  whole.number = op == OP_IRFFT && !takes_whole_arrays(given[0]->op);
  whole.arguments[data] =
      whole.number
          ? copied_value(cutter, place.node, over_points(place, given[0]), place.inner, dtype)
          : resident_value(cutter, place.node, given[data], place.inner, dtype);
  return store_value(cutter, add_value(cutter, place.node, whole));
}

static Value *one_component(Framed place, Value *const given[MAX_ARGUMENTS]) {
  const Op op = place.facts->op;
  if (op == OP_LOAD)
    return check_fits(place, place.node->integer_count ? neighbour(place, given[0]) : given[0]);
  if (op == OP_NEIGHBOUR) return check_fits(place, neighbour(place, given[0]));
  if (op == OP_GATHER) return gather(place, given[0], given[1]);
  if (is_reduction(op)) return check_fits(place, reduce(place, given[0]));
  if (op == OP_RESIZE && only_crops(place)) return check_fits(place, crop(place, given[0]));
  if (takes_whole_arrays(op)) return check_fits(place, take_whole(place, given));
  if (op != OP_LET) return operation_value(place.cutter, place.node, op, given);
  // A larger stage would draw more numbers.
  bool is_drawn_once = place.facts->is_random && place.inner != place.shape;
  return check_fits(place, is_drawn_once ? store_value(place.cutter, given[0]) : given[0]);
}

static void write_statement(Framed place, const Field *arguments) {
  Cutter *cutter = place.cutter;
  const Node *node = place.node;
  const bool adds = node->op == OP_SCATTER;
  Field target = components_of(&cutter->uses[node->name]);
  const int first = pick_components(cutter, node, &target);
  check_assignable(cutter, node, target, arguments[adds]);
  for (int i = 0; i < target.extents[0] * target.extents[1] && is_well(cutter); i++) {
    Value statement = {{component_of(arguments[0], i), component_of(arguments[1], i)},
                       .op = node->op,
                       place.shape,
                       .number = node->integer_count};
    write_value(cutter, node, buffer_of(cutter, node->name, first + i), statement);
  }
}

static Field field_of(Framed place, Field *arguments) {
  Cutter *cutter = place.cutter;
  const Node *node = place.node;
  const Op op = place.facts->op;
  if (op == OP_CONSTANT) return scalar_field(cutter, constant_value(cutter, node, node->constant));
  if (op >= OP_COMPONENT && op <= OP_NORM) return vector_function(cutter, node, op, arguments);
  if (op == OP_INDEX || op == OP_MODE || op == OP_SIZE || op == OP_RAND || op == OP_RANDN)
    return scalar_field(cutter, placed_value(place));
  if (op == OP_LET && place.facts->inner == NO_FRAME) return arguments[0];
  if (op == OP_PLACE && arguments[0].order > 0)
    MISTAKE(cutter->error, node->position, "an index of 'at' cannot have components");
  if (is_statement(op)) {
    write_statement(place, arguments);
    return (Field){0};
  }
  if (op == OP_LOAD || (op == OP_GATHER && node->name != NO_NAME))
    arguments[op == OP_GATHER] = read_name(place);
  Field field = field_like(cutter, common_components(cutter, node, arguments, MAX_ARGUMENTS));
  for (int i = 0; i < field_size(field) && is_well(cutter); i++) {
    Value *given[MAX_ARGUMENTS];
    for (int k = 0; k < MAX_ARGUMENTS; k++) given[k] = component_of(arguments[k], i);
    field.values[i] = one_component(place, given);
  }
  return field;
}

static Field *field_in(const Facts *facts, int frame) {
  return &facts->fields[__builtin_popcountll(facts->frames & (((uint64_t)1 << frame) - 1))];
}

static void make_field(Cutter *cutter, const Node *node, const Facts *facts, int frame) {
  const int inner = facts->inner == NO_FRAME ? frame : facts->inner;
  Field arguments[MAX_COMPONENTS] = {{0}};
  for (int k = 0; k < operand_count(cutter, node); k++) {
    if (node->arguments[k] != NO_NODE)
      arguments[k] = *field_in(&cutter->facts[node->arguments[k]],
                               facts->op == OP_GATHER && k == 0 ? frame : inner);
  }
  *field_in(facts, frame) = field_of(
      (Framed){cutter, node, facts, cutter->frames[frame], cutter->frames[inner]}, arguments);
}

bool make_values(Cutter *cutter) {
  int64_t made = 0;
  FOR_EACH_NODE(node, cutter->tree) {
    Facts *facts = &cutter->facts[node - cutter->tree->nodes];
    if (facts->frames) facts->fields = TAKE(cutter, Field, __builtin_popcountll(facts->frames));
    for (int frame = 0; frame < cutter->frame_count && is_well(cutter); frame++) {
      if (!((facts->frames >> frame) & 1)) continue;
      make_field(cutter, node, facts, frame);
      // Values that repeat take no room, but they do take time.
      if ((made += field_size(*field_in(facts, frame))) > (int64_t)16 * MAX_VALUES)
        MISTAKE(cutter->error, node->position,
                "a formula may have at most %d terms, with its components written out", MAX_VALUES);
    }
  }
  return is_well(cutter);
}
