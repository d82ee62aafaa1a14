// Runs a program's element phase on one block of neighbouring elements, an instruction at a time.
#pragma once

#include "core/formula/program.h"
#include "cpu/kernels/kernels.h"

#define BLOCK_ELEMENTS 256
#define REGISTER_BYTES (BLOCK_ELEMENTS * (int64_t)sizeof(double))

typedef struct {
  const Program *program;
  const Kernels *kernels;
  int register_count;
  int16_t registers[];  // for each instruction; NO_VALUE if the element phase does not use it
} CpuFormula;

typedef struct {
  const CpuFormula *formula;
  const FormulaArguments *arguments;
  const double *uniforms;  // by instruction
  char *registers;
} Evaluator;

// Once before any blocks.
void evaluator_spread_uniforms(const Evaluator *evaluator);
void evaluator_run_block(const Evaluator *evaluator, int64_t first, int count);

static inline Partial *partial_at(const FormulaArguments *arguments, int reduction, int64_t part,
                                  int64_t output) {
  return arguments->partials +
         (reduction * arguments->parts + part) * arguments->outer * arguments->inner + output;
}
