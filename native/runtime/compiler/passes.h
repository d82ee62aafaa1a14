// A transform as passes along one axis each.
#pragma once

#include "runtime/compiler/step.h"

// Each of these takes a transform whose leading axes are split into `parts`.

// The number of transforms that lie one after another.
int64_t transform_items(const WholeTransform *whole);
// The axes that need a pass, in the order that best follows a pass over `before`. Returns their
// number.
int order_axes(const WholeTransform *whole, int parts, const Lines *before, int axes[MAX_RANK]);
// Pass `number` of `count`, for one part.
Step make_pass(const WholeTransform *whole, int parts, int part, const int *axes, int number,
               int count);

bool lines_are_same(const Lines *a, const Lines *b);
