// Vectors and tensors, as lists of values. After a failure a field has none.
#pragma once

#include "ops/formula/stages/cutter.h"

static inline int field_size(Field field) {
  return field.values ? field.extents[0] * field.extents[1] : 0;
}

// A scalar stands for every component.
static inline Value *component_of(Field field, int index) {
  return field.values ? field.values[field.order ? index : 0] : NULL;
}

// With the model's components, which are yet to be set.
Field field_like(Cutter *cutter, Field model);
Field scalar_field(Cutter *cutter, Value *value);
// The components of a name, with no values.
Field components_of(const Use *use);
// Those that the arguments share, with no values. Fails if they differ.
Field common_components(Cutter *cutter, const Node *node, const Field *arguments, int count);
// Narrows the field to the components that the node picks, and gives the index of their first.
int pick_components(Cutter *cutter, const Node *node, Field *field);
// Checks that `value` has the components of `target`, or none.
bool check_assignable(Cutter *cutter, const Node *node, Field target, Field value);

// vec, dot, cross, norm, and taking or replacing a component.
Field vector_function(Cutter *cutter, const Node *node, Op op, const Field *arguments);
