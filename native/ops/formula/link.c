#include "ops/formula/link.h"

#include <string.h>

// A reduction is cut into about this many parts in all, but none shorter than this. The cuts depend
// on the shape alone, so sums repeat bit for bit.
#define WANTED_PARTS 4096
#define MIN_PART_ELEMENTS 2048
// So that the partial results of all reductions take no more room than an input of floats.
#define MIN_PART_LENGTH (MAX_REDUCTIONS * (int64_t)sizeof(Partial) / 4)
#define EXACT_IN_FLOAT (1 << 24)

static bool is_element_target(const Bound *bound) {
  return bound->name->assigned && !bound->name->assigned_reduction;
}

static bool is_single(const Bound *bound) {
  return !bound->array || shape_size(&bound->array->shape) == 1;
}

static bool check_bound(const Call *call, const Bound *bound) {
  const Name *name = bound->name;
  if (!bound->is_bound)
    return MISTAKE(call->error, name->first_use, "'%s' is not bound", name->text);
  if (bound->array) return array_check_usable(call, bound->array, name->text);
  return !name->assigned ||
         MISTAKE(call->error, name->first_use,
                 "'%s' is assigned to, so it needs an array, given a scalar", name->text);
}

static void widen(Shape *shape, const Shape *other) {
  Shape wider = {.rank = (int)max64(shape->rank, other->rank)};
  for (int back = 1; back <= wider.rank; back++) {
    wider.dims[wider.rank - back] =
        max64(back <= shape->rank ? shape->dims[shape->rank - back] : 1,
              back <= other->rank ? other->dims[other->rank - back] : 1);
  }
  *shape = wider;
}

// The shape of the targets; with reductions alone, that to which the arrays broadcast.
static bool find_shape(const Bound *bound, int count, Shape *shape, Error *error) {
  for (int i = 0; i < count; i++) {
    if (!is_element_target(&bound[i])) continue;
    *shape = bound[i].array->shape;
    return true;
  }
  Shape widest = {0};
  for (int i = 0; i < count; i++) {
    if (bound[i].array && bound[i].name->read && !bound[i].name->assigned)
      widen(&widest, &bound[i].array->shape);
  }
  return shape_make(shape, "the formula's shape", widest.rank, widest.dims, error);
}

static bool describe(const Bound *bound, const Shape *shape, Binding *binding, Error *error) {
  const Name *name = bound->name;
  const Array *array = bound->array;
  if (!array) return true;
  *binding =
      (Binding){true, (uint8_t)array->dtype, (uint8_t)array->shape.rank, 0, is_single(bound), 0};
  int64_t steps[MAX_RANK];
  bool fits = shape_broadcast_steps(&array->shape, shape, steps) || binding->single;
  if (is_element_target(bound) && !shape_equal(&array->shape, shape) &&
      !(binding->single && shape_size(shape) == 1)) {
    return MISTAKE(error, name->first_use, "the target '%s' has shape %s, but the first has %s",
                   name->text, shape_text(&array->shape).text, shape_text(shape).text);
  }
  if (!fits && name->read) {
    return MISTAKE(error, name->first_use,
                   "'%s' has shape %s, which does not broadcast to the formula's %s", name->text,
                   shape_text(&array->shape).text, shape_text(shape).text);
  }
  for (int axis = 0; axis < shape->rank; axis++) {
    if (steps[axis] != 0 || shape->dims[axis] == 1) binding->axes |= (uint8_t)(1U << axis);
  }
  return true;
}

// Two names for one array are one; any other overlap with a target is a race.
static bool find_alias(const Bound *bound, int index, Binding *binding, Error *error) {
  const Bound *own = &bound[index];
  binding->alias_of = (uint8_t)index;
  for (int i = index - 1; own->array && i >= 0; i--) {
    const Array *other = bound[i].array;
    if (!other || !arrays_overlap(own->array, other)) continue;
    bool reduces = own->name->assigned_reduction || bound[i].name->assigned_reduction;
    if (other->data == own->array->data && shape_equal(&other->shape, &own->array->shape) &&
        !(reduces && own->name->assigned && bound[i].name->assigned)) {
      binding->alias_of = (uint8_t)i;
    } else if (own->name->assigned || bound[i].name->assigned) {
      return MISTAKE(error, own->name->first_use, "'%s' overlaps '%s', and one of them is written",
                     own->name->text, bound[i].name->text);
    }
  }
  return true;
}

static DType find_precision(const Bound *bound, int count) {
  bool any[2] = {false, false};  // among larger arrays, and among one-element ones
  bool doubles[2] = {false, false};
  for (int i = 0; i < count; i++) {
    if (!bound[i].array || (bound[i].name->assigned_reduction && is_single(&bound[i]))) continue;
    any[is_single(&bound[i])] = true;
    doubles[is_single(&bound[i])] |= dtype_real(bound[i].array->dtype) == FLOAT64;
  }
  return (any[0] ? doubles[0] : !any[1] || doubles[1]) ? FLOAT64 : FLOAT32;
}

static bool check_reduction_target(const Tree *tree, const Bound *bound, const Shape *shape,
                                   int axis, int64_t length, Error *error) {
  const Name *name = bound->name;
  Shape kept = *shape;
  Shape dropped = {0};
  for (int a = 0; a < shape->rank; a++) {
    if (a == axis) kept.dims[a] = 1;
    if (a != axis && axis >= 0) dropped.dims[dropped.rank++] = shape->dims[a];
  }
  const Shape *given = &bound->array->shape;
  if (shape_size(&dropped) == 1 ? !is_single(bound)
                                : !shape_equal(given, &dropped) && !shape_equal(given, &kept)) {
    return MISTAKE(error, name->first_use,
                   "'%s' takes a reduction, so it needs %s%s, given shape %s", name->text,
                   axis < 0 ? "one element" : "shape ", axis < 0 ? "" : shape_text(&dropped).text,
                   shape_text(given).text);
  }
  if (length <= EXACT_IN_FLOAT || dtype_real(bound->array->dtype) == FLOAT64) return true;
  bool finds_position = false;
  for (const Node *node = tree->nodes; node < tree->nodes + tree->node_count; node++) {
    finds_position |= node->op == OP_REDUCE && node->reduction >= REDUCE_ARGMIN;
    if (node->op != OP_STORE) continue;
    if (finds_position && &tree->names[node->name] == name) {
      return MISTAKE(error, node->position,
                     "a float cannot hold every position past 2^24; make '%s' FLOAT64", name->text);
    }
    finds_position = false;
  }
  return true;
}

static bool split_reduction(const Tree *tree, const Bound *bound, int count, const Shape *shape,
                            FormulaArguments *arguments, Error *error) {
  const Node *node = &tree->nodes[tree->reduction];
  int axis = -1;
  if (node->integer_count > 0) {
    axis = node->integers[0] + (node->integers[0] < 0 ? shape->rank : 0);
    if (axis < 0 || axis >= shape->rank) {
      return MISTAKE(error, node->position,
                     "'%s' names axis %d, but the formula's shape has %d axes", node->label,
                     node->integers[0], shape->rank);
    }
    arguments->outer = shape_span(shape, 0, axis);
    arguments->length = shape->dims[axis];
    arguments->inner = shape_span(shape, axis + 1, shape->rank);
  }
  int64_t width = min64(arguments->inner, 256);
  int64_t lines = arguments->outer * divide_up(arguments->inner, width);
  int64_t least = max64(MIN_PART_ELEMENTS / width, MIN_PART_LENGTH);
  int64_t parts = clamp64(divide_up(WANTED_PARTS, lines), 1, arguments->length / MIN_PART_LENGTH);
  arguments->part_length = round_up(divide_up(arguments->length, parts), least);
  arguments->parts = divide_up(arguments->length, arguments->part_length);
  for (int i = 0; i < count; i++) {
    if (bound[i].name->assigned_reduction &&
        !check_reduction_target(tree, &bound[i], shape, axis, arguments->length, error))
      return false;
  }
  return true;
}

bool formula_link(const Call *call, const Tree *tree, const Bound *bound, int count,
                  Signature *signature, FormulaArguments *arguments) {
  Error *error = call->error;
  Shape shape;
  for (int i = 0; i < count; i++) {
    if (!check_bound(call, &bound[i])) return false;
  }
  if (!find_shape(bound, count, &shape, error)) return false;
  int64_t size = shape_size(&shape);
  *signature = (Signature){.precision = (uint8_t)find_precision(bound, count),
                           .rank = (uint8_t)shape.rank,
                           .wide = size > 1 << 30};
  *arguments =
      (FormulaArguments){.outer = 1, .length = size, .inner = 1, .parts = 1, .part_length = size};
  for (int axis = 0; axis < shape.rank; axis++) {
    arguments->dims[axis] = shape.dims[axis];
    if (shape.dims[axis] == 1) signature->unit_axes |= (uint8_t)(1U << axis);
  }
  for (int i = 0; i < count; i++) {
    if (!describe(&bound[i], &shape, &signature->bindings[i], error) ||
        !find_alias(bound, i, &signature->bindings[i], error))
      return false;
    if (bound[i].array) {
      arguments->names[i].data = bound[i].array->data;
    } else {
      arguments->names[i].value = bound[i].value;
    }
  }
  return tree->reduction == NO_NODE ||
         split_reduction(tree, bound, count, &shape, arguments, error);
}
