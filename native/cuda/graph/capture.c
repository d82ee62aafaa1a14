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
  if (!gpu_check(driver.call_host(gpu->main.stream, hold_queue, &gpu->queue_released),
                 "holding the queue", error))
    return false;
  sleep_microseconds(SETTLING_MICROSECONDS);
  return true;
}

static CUgraph capture(const Gpu *gpu, QueueWork work, const void *context, Error *error) {
  const char *doing = "capturing a recording";
  // Other threads may wait on the main stream meanwhile, so the commands see another in its place.
  Gpu capturing = *gpu;
  capturing.main = capturing.capture;
  CUstream stream = capturing.main.stream;
  if (!gpu_check(driver.begin_capture(stream, CU_STREAM_CAPTURE_MODE_RELAXED), doing, error))
    return NULL;
  work(&capturing.base, context, error);
  CUgraph graph = NULL;
  CUresult result = driver.end_capture(stream, &graph);
  capture_was_broken =
      result == CUDA_ERROR_STREAM_CAPTURE_INVALIDATED && error->status != STATUS_OUT_OF_MEMORY;
  return gpu_check(result, doing, error) ? graph : NULL;
}

CUgraph capture_work(Gpu *gpu, QueueWork work, const void *context, Error *error) {
  // Earlier work goes first, or a thread that waits for that alone would wake during the capture.
  if (!gpu_check(driver.synchronize(gpu->main.stream), "running queued work", error)) return NULL;
  CUgraph captured = NULL;
  mutex_lock(&lock);
  if (!capture_was_broken && shut_queue(gpu, error)) {
    captured = capture(gpu, work, context, error);
    semaphore_post(&gpu->queue_released);
  }
  mutex_unlock(&lock);
  return captured;
}
