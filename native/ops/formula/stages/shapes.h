#pragma once

#include "ops/formula/stages/cutter.h"

// Equal shapes have one number. That of no axes is 0.
int shape_number(Cutter *cutter, const Shape *shape);
// Of a name's array, without its components' axes.
Shape grid_of(const Use *use);
// The arguments that are arrays, and not axes or lengths.
int operand_count(const Cutter *cutter, const Node *node);
bool find_shapes(Cutter *cutter);
// For dot and norm, which NumPy would take over all elements.
void refuse_no_components(Cutter *cutter, const Node *node);
