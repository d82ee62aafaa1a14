// The instructions of a formula that reach through `at` or into a table, for a run of elements.
// Their arguments and results are doubles, which hold any offset exactly.
#pragma once

#include "command/formula_run.h"

// `tallies` has TALLY_SCALARS entries. An addition has no `out`.
void run_indexed_access(const FormulaRun *run, const Instruction *instruction,
                        const double *const *given, int count, double *tallies, double *out);

void tallies_clear(const FormulaRun *run, double *tallies);
void tallies_flush(const FormulaRun *run, const double *tallies);
