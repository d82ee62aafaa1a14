#pragma once

#include "runtime/compiler/draft.h"

// Adds the nodes of a step that the draft admits.
void lower_step(Draft *draft, const Step *step);
