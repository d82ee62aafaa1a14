#pragma once

#include "ops/formula/stages/cutter.h"

// Gives each value that a statement needs its users, and those that go to memory a temporary and a
// time.
bool choose_stored(Cutter *cutter);

static inline bool is_sink(const Value *value) {
  return is_statement(value->op) || (value->temporary && value->users > 0);
}
