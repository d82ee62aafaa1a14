// The calling thread may belong to another CUDA library too, so it gets back what it had.
#include "cuda/gpu.h"

// In the default mode, allocating or waiting would break a capture that any other thread is making.
bool gpu_enter(void *context, ThreadState *saved, Error *error) {
  if (!gpu_check(driver.push_context(context), "selecting the GPU", error)) return false;
  CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
  driver.exchange_capture_mode(&mode);
  *saved = (ThreadState)mode;
  return true;
}

void gpu_leave(ThreadState saved) {
  CUstreamCaptureMode mode = (CUstreamCaptureMode)saved;
  driver.exchange_capture_mode(&mode);
  CUcontext ours = NULL;
  driver.pop_context(&ours);
}

bool gpu_enter_idle(Backend *backend, ThreadState *saved) {
  Error ignored = {0};
  if (!gpu_enter(backend->context, saved, &ignored)) return false;
  gpu_check(driver.synchronize(gpu_queue(backend)), "running queued work", &ignored);
  return true;
}

typedef struct {
  const Backend *backend;
  Task task;
  void *context;
} EnteredTask;

static bool run_entered(void *context, Error *error) {
  const EnteredTask *job = context;
  ThreadState saved;
  if (!gpu_enter(job->backend->context, &saved, error)) return false;
  bool succeeded = job->task(job->context, error);
  gpu_leave(saved);
  return succeeded;
}

bool gpu_on_large_stack(const Backend *backend, Task task, void *context, Error *error) {
  return on_large_stack(run_entered, &(EnteredTask){backend, task, context}, error);
}
