// A transform as passes along one axis each.
#pragma once

#include "runtime/compiler/step.h"

// Each of these takes a transform whose leading axes are split into `parts`.

// Where the plain commands keep the data between passes.
static inline const char *array_between(const WholeTransform *whole) {
  return whole->spare ? whole->spare : whole->out;
}

// The number of transforms that lie one after another.
int64_t transform_items(const WholeTransform *whole);
// The axes that need a pass, in the order that best follows a pass over `before`. Returns their
// number.
int order_axes(const WholeTransform *whole, int parts, const Lines *before, int axes[MAX_RANK]);
// Pass `number` of `count`, for one part.
Step make_pass(const WholeTransform *whole, int parts, int part, const int *axes, int number,
               int count);

// What passes between the two passes of a transform over its last two axes, as tiles with no
// address yet. Its count is 0 for any other transform, and for columns shorter than `least_length`.
Region tiles_between(const WholeTransform *whole, int parts, int64_t least_length);
// Lets a pass of such a transform use tiles, in place of the array that the plain commands use.
void pass_through_tiles(Step *step, int number, Region tiles);

bool lines_are_same(const Lines *a, const Lines *b);
