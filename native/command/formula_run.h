// One run of a compiled formula.
#pragma once

#include "command/access.h"
#include "formula/program.h"

typedef struct {
  const Program *program;
  void *plan, *work;
  int64_t work_bytes;
  FormulaArguments arguments;
} FormulaRun;

void formula_accesses(const FormulaRun *run, Accesses *list);
