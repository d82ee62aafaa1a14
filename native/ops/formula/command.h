// Completes the command of a pass over the elements, and queues it.
#pragma once

#include "runtime/call.h"

static inline int64_t formula_partial_bytes(const Program *program, const FormulaArguments *a) {
  if (a->parts == 1 && !program->reads_results) return 0;
  return program->reductions * a->parts * a->outer * a->inner * (int64_t)sizeof(Partial);
}

// It takes of `work` and `partials` only what it needs.
static inline bool submit_formula_with(const Call *call, Command *command, const Plan *plan,
                                       void *work, void *partials) {
  FormulaRun *run = &command->formula;
  run->program = plan->key.program;
  run->plan = plan->made.handle;
  run->work_bytes = plan->made.work_bytes;
  run->work = run->work_bytes ? work : NULL;
  run->arguments.partials = formula_partial_bytes(run->program, &run->arguments) ? partials : NULL;
  return backend_run(call->backend, command, call->error);
}
