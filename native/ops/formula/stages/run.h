#pragma once

#include "ops/formula/random_stream.h"
#include "ops/formula/stages/stage.h"

// Takes all plans and memory before it writes anything. `random` is NULL if the formula draws no
// numbers.
bool stages_run(Call *call, const Stages *stages, const Use *uses, RandomStream *stream);
