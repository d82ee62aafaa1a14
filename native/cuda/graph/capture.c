#include "cuda/graph/capture.h"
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

static cudaError_t begin_capture(cudaStream_t stream, cudaGraph_t graph) {
#if CUDART_VERSION >= 12030
  if (graph)
    return cudaStreamBeginCaptureToGraph(stream, graph, NULL, NULL, 0,
                                         cudaStreamCaptureModeRelaxed);
#endif
  return cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed);
}

static cudaGraph_t capture(const Gpu *gpu, cudaGraph_t graph, QueueWork work, const void *context,
                           Error *error) {
  const char *doing = "capturing a recording";
  // Other threads may wait on the main stream meanwhile, so the commands see another in its place.
  Gpu capturing = *gpu;
  capturing.main = capturing.capture;
  cudaStream_t stream = capturing.main.stream;
  if (!gpu_check(begin_capture(stream, graph), doing, error)) return NULL;
  work(&capturing.base, context, error);
  cudaError_t result = cudaStreamEndCapture(stream, &graph);
  capture_was_broken =
      result == cudaErrorStreamCaptureInvalidated && error->status != STATUS_OUT_OF_MEMORY;
  return gpu_check(result, doing, error) ? graph : NULL;
}

cudaGraph_t capture_work(Gpu *gpu, cudaGraph_t graph, QueueWork work, const void *context,
                         Error *error) {
  // Earlier work goes first, or a thread that waits for that alone would wake during the capture.
  if (!gpu_check(cudaStreamSynchronize(gpu->main.stream), "running queued work", error))
    return NULL;
  cudaGraph_t captured = NULL;
  mutex_lock(&lock);
  if (!capture_was_broken && shut_queue(gpu, error)) {
    captured = capture(gpu, graph, work, context, error);
    semaphore_post(&gpu->queue_released);
  }
  mutex_unlock(&lock);
  return captured;
}
