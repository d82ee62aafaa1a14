#pragma once

#include "runtime/compiler/kernel_builder.h"

// Adds the builder's step, which is a map.
void lower_map(KernelBuilder *builder);
