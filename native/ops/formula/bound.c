#include "ops/formula/bound.h"

static bool check_components(const Bound *given, const char *name, Error *error) {
  const Shape *shape = &given->array->shape;
  for (int axis = 0; axis < given->order; axis++) {
    if (axis < shape->rank && shape->dims[axis] <= MAX_COMPONENTS) continue;
    return REFUSE(
        error, "%s: a %s of at most %d components, given shape %s", name,
        given->order == 1 ? "vector field needs a first axis" : "tensor field needs two first axes",
        MAX_COMPONENTS, shape_text(shape).text);
  }
  return true;
}

bool bound_replace(const Call *call, Bound *bound, const char *name, Bound given) {
  if (given.array &&
      !(array_check_usable(call, given.array, name) && check_components(&given, name, call->error)))
    return false;
  if (given.kind == BOUND_TABLE && given.outside == OUTSIDE_THROW) {
    return REFUSE(call->error,
                  "%s: a formula cannot throw for a point outside a table; choose "
                  "clampOutside, fillOutside or the default, which gives NaN",
                  name);
  }
  array_retain(given.array);
  array_release(bound->array);
  *bound = given;
  return true;
}
