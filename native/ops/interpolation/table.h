// Makes an interpolation table.
#pragma once

#include "ops/interpolation/axis.h"
#include "ops/interpolation/interpolator.h"

// `shape` is that of the values. `axes` is read only if `rank` is in range. Needs a live call.
Interpolator *table_make(Call *call, Method method, int64_t rank, const AxisSpec *axes, DType dtype,
                         const Shape *shape, Operand *values);
