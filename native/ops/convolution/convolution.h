// A kernel, and the weights that it has been turned into for each way in which it is used.
#pragma once

#include "ops/convolution/convolution_plan.h"
#include "runtime/transfer/operand.h"

// It is closed and released as the Array with which it starts.
typedef struct Convolution Convolution;

// Copies a kernel of the spec's shape, once the spec has passed its checks. Needs a live call.
Convolution *convolution_make(Call *call, const ConvolutionSpec *spec, DType kernel_type,
                              Operand *kernel);

// Checks other options for the same shapes.
bool convolution_out_shape(const Convolution *convolution, const ConvolutionSpec *spec,
                           Shape *shape, Error *error);

bool convolution_run(Call *call, Convolution *convolution, const ConvolutionSpec *spec, DType dtype,
                     ConvolutionDirection direction, Operand *in, Operand *out);
