// Fourier resampling of periodic fields: scipy.signal.resample along each axis whose length
// changes.
#pragma once

#include "runtime/transfer/operand.h"

bool resample_check_shapes(const Shape *from, const Shape *to, Error *error);
bool resample_run(Call *call, const Shape *from, const Shape *to, DType dtype, Operand *in,
                  Operand *out);
