// Writes the CUDA source of the instructions that reach through `at` or into a table.
#pragma once

#include "base/text.h"
#include "cuda/source_text.h"

// "vA, vB, ...)"
void write_arguments(Text *out, const Instruction *instruction);
// An expression; for an addition, a statement.
void write_reach(Text *out, const Program *program, const Instruction *instruction);
// The members that additions need, and start() and stop().
void write_addition_members(Text *out, const Program *program);
