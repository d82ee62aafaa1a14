// What a name stands for.
#pragma once

#include "formula/program.h"
#include "ops/interpolation/interpolator.h"

typedef struct {
  bool exists;
  BoundKind kind;
  const Array *array;  // for a table, its Interpolator; NULL for a scalar
  double value;        // for a table, what lies outside it
  OutsideRule outside;
  int order;  // how many of an array's first axes are components
} Bound;

static inline Bound bound_to(const Array *array, double value) {
  return (Bound){
      .exists = true, .kind = array ? BOUND_ARRAY : BOUND_SCALAR, .array = array, .value = value};
}

static inline const Interpolator *table_of(const Bound *bound) {
  return (const Interpolator *)bound->array;
}

// Checks `given` and keeps it, in place of what `bound` kept.
bool bound_replace(const Call *call, Bound *bound, const char *name, Bound given);
