// Runs a planned convolution.
#pragma once

#include "core/convolution_plan.h"
#include "core/operand.h"

// The kernel as the plan uses it: its taps in order, or the spectrum of one tile.
Array *convolution_weights(const ConvolutionPlan *plan, const Array *kernel, Error *error);

// `kernel` is only checked to be open.
bool convolution_run(const ConvolutionPlan *plan, const Array *kernel, const Array *weights,
                     Operand *in, Operand *out, Error *error);
