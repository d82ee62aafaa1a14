#include "os/large_stack.h"

#include <pthread.h>

#include "base/numbers.h"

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
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  pthread_t thread;
  bool started = pthread_create(&thread, &attributes, run_job, &job) == 0;
  pthread_attr_destroy(&attributes);
  if (!started) return FAIL(error, STATUS_OUT_OF_MEMORY, "the system has no room for a thread");
  pthread_join(thread, NULL);
  return job.succeeded;
}
