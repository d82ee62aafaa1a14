// Turns a recording's commands into a CUDA graph.
//
// If another thread synchronises the whole GPU during a capture, both fail, and if it does so just
// as the capture ends, driver 580 crashes. So the queue is held shut meanwhile, which makes a
// thread that keeps synchronising wait. Once a capture is broken all the same, no more are made.
#include <errno.h>
#include <stdatomic.h>
#include <time.h>

#include "cuda/gpu.h"

// The queue then opens by itself, in case the driver is waiting for it.
#define LONGEST_HOLD_SECONDS 1

static atomic_bool capture_was_broken;

static void hold_queue(void *released) {
  struct timespec deadline;
  clock_gettime(CLOCK_REALTIME, &deadline);
  deadline.tv_sec += LONGEST_HOLD_SECONDS;
  while (sem_timedwait(released, &deadline) != 0 && errno == EINTR) continue;
}

// Earlier work goes first, or a thread that waits for that alone would wake during the capture.
static bool shut_queue(Gpu *gpu, Error *error) {
  const char *doing = "holding the queue";
  if (!gpu_check(cudaStreamSynchronize(gpu->main.stream), doing, error)) return false;
  while (sem_trywait(&gpu->queue_released) == 0) continue;
  return gpu_check(cudaLaunchHostFunc(gpu->main.stream, hold_queue, &gpu->queue_released), doing,
                   error);
}

typedef struct {
  Gpu *gpu;
  const Command *commands;
  int64_t count;
  cudaGraphExec_t executable;
} Capture;

static cudaGraph_t capture_commands(const Capture *job, Error *error) {
  const char *doing = "capturing a recording";
  // Other threads may wait on the main stream meanwhile, so the commands see another in its place.
  Gpu capturing = *job->gpu;
  capturing.main = capturing.capture;
  cudaStream_t stream = capturing.main.stream;
  if (!gpu_check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed), doing, error))
    return NULL;
  for (int64_t i = 0; i < job->count && error->status == STATUS_OK; i++)
    backend_run(&capturing.base, &job->commands[i], error);
  cudaGraph_t graph = NULL;
  cudaError_t result = cudaStreamEndCapture(stream, &graph);
  if (result == cudaErrorStreamCaptureInvalidated && error->status != STATUS_OUT_OF_MEMORY)
    capture_was_broken = true;
  return gpu_check(result, doing, error) ? graph : NULL;
}

static bool capture(void *context, Error *error) {
  Capture *job = context;
  cudaGraph_t graph = capture_commands(job, error);
  sem_post(&job->gpu->queue_released);
  if (error->status == STATUS_OK)
    gpu_check(cudaGraphInstantiate(&job->executable, graph, 0), "building a graph", error);
  if (graph) cudaGraphDestroy(graph);
  return error->status == STATUS_OK;
}

void *gpu_capture(Backend *backend, const Command *commands, int64_t count, Error *error) {
  Capture job = {(Gpu *)backend, commands, count, NULL};
  if (capture_was_broken || !shut_queue(job.gpu, error)) return NULL;
  Error ignored = {0};  // a fault of the commands themselves shows when they run
  if (gpu_on_large_stack(backend, capture, &job, &ignored)) return job.executable;
  sem_post(&job.gpu->queue_released);
  gpu_check_alive(error);
  return NULL;
}

bool gpu_replay(Backend *backend, void *graph, Error *error) {
  return gpu_check(cudaGraphLaunch(graph, gpu_queue(backend)), "replaying a recording", error);
}

void gpu_destroy_graph(Backend *backend, void *graph) {
  ThreadState saved;
  if (!gpu_enter_idle(backend, &saved)) return;
  cudaGraphExecDestroy(graph);
  gpu_leave(saved);
}
