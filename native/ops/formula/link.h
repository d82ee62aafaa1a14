// Checks a formula's bindings against each other, and works out its shape, types and arguments.
#pragma once

#include "ops/formula/bound.h"

// One of a formula's names, with what it stands for in this run.
typedef struct {
  const Name *name;
  const Bound *bound;
  const Array *array;  // NULL unless it stands for an array
} Use;

static inline bool use_is_single(const Use *use) {
  return !use->array || shape_size(&use->array->shape) == 1;
}

// Fills all of the signature but its boundary, and all arguments but the device's own memory.
bool formula_link(const Call *call, const Tree *tree, const Use *uses, int count,
                  Signature *signature, FormulaArguments *arguments);
