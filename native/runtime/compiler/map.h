// Maps: work in which each element of a result comes from the same place in each operand.
#pragma once

#include "runtime/call.h"

// Gives a copy, a conversion, a product or a pointwise formula as a formula. For any
// other command it gives NULL and the reason.
const FormulaRun *as_map(const Command *command, const char **why_not, Call *call);

// No fewer than it adds to a fused kernel.
int map_instructions(const FormulaRun *map);
