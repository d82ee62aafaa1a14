#pragma once

#include "runtime/compiler/kernel_builder.h"

// Adds the builder's step, which is a pass.
void lower_pass(KernelBuilder *builder);
