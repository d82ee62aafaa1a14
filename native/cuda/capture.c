#include "cuda/capture.h"
#include "os/clock.h"
#include "os/thread.h"

// The queue then opens by itself, in case the driver is waiting for it.
#define LONGEST_HOLD_SECONDS 1
// Time for a thread that keeps synchronising to meet the shut queue.
#define SETTLING_MICROSECONDS 100

static Mutex lock = MUTEX_UNLOCKED;
static bool capture_was_broken;

void captures_pause(void) {
  mutex_lock(&lock);
}

void captures_resume(void) {
  mutex_unlock(&lock);
}

static void hold_queue(void *released) {
  semaphore_wait_at_most(released, LONGEST_HOLD_SECONDS);
}

static bool shut_queue(Gpu *gpu, Error *error) {
  while (semaphore_wait_at_most(&gpu->queue_released, 0)) continue;
  if (!gpu_check(cudaLaunchHostFunc(gpu->main.stream, hold_queue, &gpu->queue_released),
                 "holding the queue", error))
    return false;
  sleep_microseconds(SETTLING_MICROSECONDS);
  return true;
}

static cudaGraph_t capture(const Gpu *gpu, const Command *commands, int64_t count, Error *error) {
  const char *doing = "capturing a recording";
  // Other threads may wait on the main stream meanwhile, so the commands see another in its place.
  Gpu capturing = *gpu;
  capturing.main = capturing.capture;
  cudaStream_t stream = capturing.main.stream;
  if (!gpu_check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed), doing, error))
    return NULL;
  for (int64_t i = 0; i < count && error->status == STATUS_OK; i++)
    backend_run(&capturing.base, &commands[i], error);
  cudaGraph_t graph = NULL;
  cudaError_t result = cudaStreamEndCapture(stream, &graph);
  capture_was_broken =
      result == cudaErrorStreamCaptureInvalidated && error->status != STATUS_OUT_OF_MEMORY;
  return gpu_check(result, doing, error) ? graph : NULL;
}

cudaGraph_t capture_commands(Gpu *gpu, const Command *commands, int64_t count, Error *error) {
  // Earlier work goes first, or a thread that waits for that alone would wake during the capture.
  if (!gpu_check(cudaStreamSynchronize(gpu->main.stream), "running queued work", error))
    return NULL;
  cudaGraph_t graph = NULL;
  mutex_lock(&lock);
  if (!capture_was_broken && shut_queue(gpu, error)) {
    graph = capture(gpu, commands, count, error);
    semaphore_post(&gpu->queue_released);
  }
  mutex_unlock(&lock);
  return graph;
}
