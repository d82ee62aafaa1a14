#pragma once

#include "base/numbers.h"

// Steps are in scalars.
void convert_reals(DType to_type, void *to, int64_t to_step, DType from_type, const void *from,
                   int64_t from_step, int64_t count);
