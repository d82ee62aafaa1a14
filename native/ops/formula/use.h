// One of a formula's names, with what it stands for in this run.
#pragma once

#include "ops/formula/bound.h"

typedef struct {
  const Name *name;
  const Bound *bound;
  const Array *array;  // NULL unless it stands for an array
} Use;

static inline bool use_is_single(const Use *use) {
  return !use->array ||
         shape_span(&use->array->shape, use->bound->order, use->array->shape.rank) == 1;
}
