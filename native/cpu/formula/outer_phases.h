// A program's phases before and after its elements.
#pragma once

#include "command/formula_run.h"

// The outputs of reductions that are finished at once.
#define FINAL_OUTPUTS 128

// Leaves them at the start of the work area, by instruction.
void find_uniforms(const FormulaRun *run);
// `values` has FINAL_OUTPUTS for each instruction. `own` is an evaluator's partials, if the run has
// none.
void finish_reductions(const FormulaRun *run, double *values, int64_t first, int64_t outputs,
                       const double *own);
