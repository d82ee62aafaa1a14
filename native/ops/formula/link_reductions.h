// Checks the axes and targets of a formula's reductions, and cuts them into parts.
#pragma once

#include "ops/formula/use.h"

bool link_reductions(const Tree *tree, const Use *uses, int count, const Shape *shape,
                     Signature *signature, FormulaArguments *arguments, Error *error);
