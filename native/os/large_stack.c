#include "os/large_stack.h"

#include "base/numbers.h"
#include "os/exit_guard.h"

// NVRTC takes about 1 KiB for each operation in a chain. Only the pages in use cost memory.
#define STACK_BYTES (32 * MIB)

typedef struct {
  Task task;
  void *context;
  Error *error;
  bool succeeded;
} Job;

static void *run_job(void *argument) {
  Job *job = argument;
  job->succeeded = job->task(job->context, job->error);
  return NULL;
}

bool on_large_stack(Task task, void *context, Error *error) {
  Job job = {task, context, error, false};
  Thread thread;
  if (!exit_guard_raise()) {
    error_set(error, STATUS_WRONG_STATE, "the process is ending");
  } else if (thread_start(&thread, STACK_BYTES, run_job, &job)) {
    exit_guard_join(thread);
  } else {
    error_set(error, STATUS_OUT_OF_MEMORY, "the system has no room for a thread");
  }
  exit_guard_lower();
  return job.succeeded;
}
