// Writes a fused kernel's CUDA source. It needs no GPU.
#pragma once

#include "base/error.h"
#include "cuda/fusion/block_plan.h"

// The kernel `fused` takes the number of replays, whether it goes backwards, and then each word.
// For free().
char *fused_source(const Fusion *fusion, const BlockPlan *plan, Error *error);
