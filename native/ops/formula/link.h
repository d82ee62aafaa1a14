// Checks a formula's bindings against each other, and works out its shape, types and arguments.
#pragma once

#include "formula/program.h"
#include "runtime/array.h"

typedef struct {
  const Name *name;
  bool is_bound;
  const Array *array;  // NULL for a scalar
  double value;
} Bound;

// Fills all of the signature but its boundary, and all arguments but the device's own memory.
bool formula_link(const Call *call, const Tree *tree, const Bound *bound, int count,
                  Signature *signature, FormulaArguments *arguments);
