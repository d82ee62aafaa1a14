// The pointwise work between two of a fused kernel's transforms, as CUDA source.
#pragma once

#include "cuda/source/fused_operands.h"

void write_stage(Writer *writer, int stage, Side side);
