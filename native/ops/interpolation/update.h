// Computes a table's coefficients from its values.
#pragma once

#include "ops/interpolation/interpolator.h"

// The values have the table's type and shape.
bool table_update(Call *call, const Interpolator *interpolator, Operand *values);
