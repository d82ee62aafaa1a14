// Stream capture, the only way to get cuFFT's kernels into a graph.
//
// If another thread synchronises the whole GPU during a capture, both fail, and if it does so just
// as the capture ends, driver 580 crashes. So the queue is held shut meanwhile, which makes a
// thread that keeps synchronising wait. Once a capture is broken all the same, no more are made.
#pragma once

#include "cuda/gpu.h"
#include "os/thread.h"

typedef bool (*QueueWork)(Backend *backend, const void *context, Error *error);

// Captures what `work` queues. Gives NULL on failure, with or without an error.
CUgraph capture_work(Gpu *gpu, QueueWork work, const void *context, Error *error);

// Around cuFFT's planning, which synchronises the whole GPU, on any device of the process.
void captures_pause(void);
void captures_resume(void);
