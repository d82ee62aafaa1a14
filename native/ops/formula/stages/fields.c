#include "ops/formula/stages/fields.h"

#include <stdio.h>

#include "ops/formula/stages/shapes.h"
#include "ops/formula/stages/value.h"

static const Field SCALAR = {0, {1, 1}, NULL};

typedef struct {
  char text[48];
} Description;

static Description describe(Field field) {
  Description said = {"no components"};
  if (field.order == 1)
    (void)snprintf(said.text, sizeof said.text, "a vector of %d", field.extents[0]);
  if (field.order == 2)
    (void)snprintf(said.text, sizeof said.text, "a tensor of %d x %d", field.extents[0],
                   field.extents[1]);
  return said;
}

static bool have_same_components(Field a, Field b) {
  return a.order == b.order && a.extents[0] == b.extents[0] && a.extents[1] == b.extents[1];
}

Field field_like(Cutter *cutter, Field model) {
  model.values =
      is_well(cutter) ? TAKE(cutter, Value *, model.extents[0] * model.extents[1]) : NULL;
  return model;
}

Field scalar_field(Cutter *cutter, Value *value) {
  Field field = field_like(cutter, SCALAR);
  if (field.values) field.values[0] = value;
  return field;
}

Field components_of(const Use *use) {
  Field field = SCALAR;
  for (; field.order < use->bound->order; field.order++)
    field.extents[field.order] = (int)use->array->shape.dims[field.order];
  return field;
}

Field common_components(Cutter *cutter, const Node *node, const Field *arguments, int count) {
  Field common = SCALAR;
  for (const Field *argument = arguments; argument < arguments + count; argument++) {
    if (argument->order > 0 && common.order > 0 && !have_same_components(common, *argument))
      MISTAKE(cutter->error, node->position, "the components do not match: %s and %s",
              describe(common).text, describe(*argument).text);
    if (argument->order > 0) common = *argument;
  }
  return common;
}

int pick_components(Cutter *cutter, const Node *node, Field *field) {
  int first = 0;
  for (int k = 0; k < node->component_count; k++) {
    if (field->order == 0 || node->components[k] >= field->extents[0]) {
      return MISTAKE(cutter->error, node->position, "there is no component %d, since this %s %s%s",
                     node->components[k], field->order ? "is" : "has", describe(*field).text,
                     field->order || k ? "" : "; bind an array that has some with bindVectorField");
    }
    first += node->components[k] * field->extents[1];
    *field = (Field){field->order - 1, {field->extents[1], 1}, field->values};
  }
  return first;
}

bool check_assignable(Cutter *cutter, const Node *node, Field target, Field value) {
  return value.order == 0 || have_same_components(target, value) ||
         MISTAKE(cutter->error, node->position,
                 "the components do not match: the value is %s, but its target %s %s",
                 describe(value).text, target.order ? "is" : "has", describe(target).text);
}

static Value *operate(Cutter *cutter, const Node *node, Op op, Value *a, Value *b) {
  return operation_value(cutter, node, op, (Value *[MAX_ARGUMENTS]){a, b});
}

static Value *add_term(Cutter *cutter, const Node *node, Value *total, Value *term) {
  return total ? operate(cutter, node, OP_ADD, total, term) : term;
}

static Field vec(Cutter *cutter, const Node *node, const Field *arguments) {
  Field row = common_components(cutter, node, arguments, node->integer_count);
  if (row.order == 2)
    MISTAKE(cutter->error, node->position, "'vec' takes scalars or vectors, given %s",
            describe(row).text);
  Field made =
      field_like(cutter, (Field){row.order + 1, {node->integer_count, row.extents[0]}, NULL});
  for (int i = 0; i < field_size(made); i++)
    made.values[i] = component_of(arguments[i / row.extents[0]], i % row.extents[0]);
  return made;
}

static Field dot(Cutter *cutter, const Node *node, Field a, Field b) {
  const int terms = b.extents[0];
  const int rows = a.order == 2 ? a.extents[0] : 1;
  const int columns = b.extents[1];
  if (a.order == 0 || b.order == 0 || a.extents[a.order - 1] != terms)
    MISTAKE(cutter->error, node->position,
            "'dot' needs vectors or tensors whose inner components match, given %s and %s",
            describe(a).text, describe(b).text);
  const int order = a.order + b.order - 2;
  Field made = field_like(
      cutter, (Field){order, {order == 2 ? rows : rows * columns, order == 2 ? columns : 1}, NULL});
  for (int i = 0; i < field_size(made) * terms; i++) {
    Value **total = &made.values[i / terms];
    Value *product =
        operate(cutter, node, OP_MULTIPLY, a.values[i / terms / columns * terms + i % terms],
                b.values[i % terms * columns + i / terms % columns]);
    *total = add_term(cutter, node, *total, product);
  }
  return made;
}

static Field cross(Cutter *cutter, const Node *node, Field a, Field b) {
  if (a.order != 1 || a.extents[0] != 3 || !have_same_components(a, b))
    MISTAKE(cutter->error, node->position,
            "'cross' needs two vectors of 3 components, given %s and %s", describe(a).text,
            describe(b).text);
  Field made = field_like(cutter, a);
  for (int i = 0; i < field_size(made); i++) {
    Value *first = operate(cutter, node, OP_MULTIPLY, a.values[(i + 1) % 3], b.values[(i + 2) % 3]);
    made.values[i] =
        operate(cutter, node, OP_SUBTRACT, first,
                operate(cutter, node, OP_MULTIPLY, a.values[(i + 2) % 3], b.values[(i + 1) % 3]));
  }
  return made;
}

static Field norm(Cutter *cutter, const Node *node, Field a) {
  if (a.order == 0) refuse_no_components(cutter, node);
  Value *total = NULL;
  for (int i = 0; i < field_size(a); i++)
    total = add_term(cutter, node, total, operate(cutter, node, OP_ABS2, a.values[i], NULL));
  return scalar_field(cutter, operate(cutter, node, OP_SQRT, total, NULL));
}

static Field with_component(Cutter *cutter, const Node *node, Field whole, Field value) {
  Field part = whole;
  int first = pick_components(cutter, node, &part);
  check_assignable(cutter, node, part, value);
  Field made = field_like(cutter, whole);
  for (int i = 0; i < field_size(made); i++)
    made.values[i] = i >= first && i < first + field_size(part) ? component_of(value, i - first)
                                                                : whole.values[i];
  return made;
}

Field vector_function(Cutter *cutter, const Node *node, Op op, const Field *arguments) {
  Field first = arguments[0];
  switch (op) {
    case OP_VEC:
      return vec(cutter, node, arguments);
    case OP_DOT:
      return dot(cutter, node, first, arguments[1]);
    case OP_CROSS:
      return cross(cutter, node, first, arguments[1]);
    case OP_NORM:
      return norm(cutter, node, first);
    case OP_WITH_COMPONENT:
      return with_component(cutter, node, first, arguments[1]);
    default: {
      int index = pick_components(cutter, node, &first);
      first.values += index;
      return first;
    }
  }
}
