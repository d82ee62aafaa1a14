// A fused kernel's transform, by its definition.
#pragma once

#include <complex.h>

#include "command/fusion/fusion.h"

// `in` is overwritten.
void transform_by_sums(const Lines *lines, const Instruction *node, double complex *in,
                       double complex *out);
