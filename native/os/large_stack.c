#include "os/large_stack.h"

#include "base/numbers.h"
#include "os/thread.h"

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
  if (!thread_start(&thread, STACK_BYTES, run_job, &job))
    return FAIL(error, STATUS_OUT_OF_MEMORY, "the system has no room for a thread");
  thread_join(thread);
  return job.succeeded;
}
