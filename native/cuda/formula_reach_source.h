// Writes the CUDA source of the instructions that reach through `at` or into a table.
#pragma once

#include <stdio.h>

#include "formula/program.h"

// A failed write is noticed once, when the stream is closed.
#define WRITE(...) ((void)fprintf(out, __VA_ARGS__))

static inline const char *cuda_type(DType dtype) {
  static const char *const names[] = {"float", "double", "float2", "double2"};
  return names[dtype];
}

// "vA, vB, ...)"
void write_arguments(FILE *out, const Instruction *instruction);
// An expression; for an addition, a statement.
void write_reach(FILE *out, const Program *program, const Instruction *instruction);
// The members that additions need, and start() and stop().
void write_addition_members(FILE *out, const Program *program);
