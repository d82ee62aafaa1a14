// Runs a fused kernel by its definition: a node at a time over all elements, and transforms as
// their sums.
#pragma once

#include "command/fusion/fusion.h"

// Aborts on a kernel that a GPU could not run rightly.
void interpret_fusion(const FusedRun *run);
