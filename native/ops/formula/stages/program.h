// Makes a pass over the elements into a formula of one stage, and lowers that.
#pragma once

#include "ops/formula/stages/cutter.h"
#include "ops/formula/stages/stage.h"

// For a draft whose temporaries have their slots.
bool make_program(Cutter *cutter, int number, Stage *stage);

// Whether its stage writes the value to memory.
static inline bool is_kept(const Value *sink) {
  return sink->temporary && sink->is_read_later;
}
