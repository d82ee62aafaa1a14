// Checks a formula's bindings against each other, and works out its shape, types and arguments.
#pragma once

#include "ops/formula/use.h"

// Fills all of the signature but its boundary, and all arguments but the device's own memory.
bool formula_link(const Call *call, const Tree *tree, const Use *uses, int count,
                  Signature *signature, FormulaArguments *arguments);
