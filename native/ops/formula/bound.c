#include "ops/formula/bound.h"

bool bound_replace(const Call *call, Bound *bound, const char *name, Bound given) {
  if (given.array && !array_check_usable(call, given.array, name)) return false;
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
