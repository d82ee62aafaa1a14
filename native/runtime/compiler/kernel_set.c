#include "runtime/compiler/kernel_set.h"

#include <stdlib.h>
#include <string.h>

#include "os/memory.h"

const Fusion *kernel_set_add(KernelSet *set, const Fusion *fusion, int limit, Error *error) {
  size_t bytes = fusion_bytes(fusion);
  for (int i = 0; i < set->count; i++) {
    if (fusion_bytes(set->fusions[i]) == bytes && memcmp(set->fusions[i], fusion, bytes) == 0)
      return set->fusions[i];
  }
  Fusion *copy = set->count < limit ? allocate_copy(fusion, bytes, error) : NULL;
  return copy ? set->fusions[set->count++] = copy : NULL;
}

void kernel_set_keep_only(KernelSet *set, int count) {
  while (set->count > count) free(set->fusions[--set->count]);
}

typedef struct {
  Plan *plan;
  Error error;
} Outcome;

typedef struct {
  const KernelSet *set;
  const Call *call;
  Outcome *outcomes;
} Planning;

static void plan_range(const void *context, int thread, int64_t begin, int64_t end) {
  const Planning *job = context;
  for (int64_t i = begin; i < end; i++) {
    Outcome *outcome = &job->outcomes[i];
    outcome->plan = plan_cache_acquire(&job->call->device->plans, job->call->backend,
                                       &(PlanKey){.fusion = job->set->fusions[i]}, &outcome->error);
  }
}

bool kernel_set_plan(const KernelSet *set, Call *call, Tape *tape, List *commands, Error *error) {
  Outcome *outcomes = HOST_SCRATCH(call, Outcome, set->count);
  if (!outcomes) return false;
  workers_for(call->device->workers, set->count, 1, plan_range, &(Planning){set, call, outcomes});
  for (int i = 0; i < set->count; i++) {
    Plan *plan = outcomes[i].plan;
    if (!plan) {
      error_set(error, outcomes[i].error.status, "%s", outcomes[i].error.message);
      continue;
    }
    FOR_EACH_ITEM(Command, command, *commands) {
      if (command->kind != COMMAND_FUSED || command->fused.fusion != set->fusions[i]) continue;
      command->fused.fusion = plan->key.fusion;
      command->fused.plan = plan->made.handle;
    }
    if (!holdings_add(&tape->plans, plan, error)) plan_release(plan);
  }
  return error->status == STATUS_OK;
}
