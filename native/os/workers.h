// A device's helper threads. They start on first use, spin briefly after a job in case another
// follows, and then sleep. One thread at a time may hand them work.
#pragma once

#include "base/error.h"
#include "base/numbers.h"

typedef struct Workers Workers;

// `threads` counts the caller, which always takes part.
Workers *workers_create(int threads, Error *error);
void workers_destroy(Workers *workers);

// NULL stands for the caller alone, here and below.
int workers_threads(const Workers *workers);

// Runs `task` on the caller, as thread 0, and on up to `threads` - 1 helpers. A helper that wakes
// after the caller has finished is left out, so a task must claim its work from a shared counter.
typedef void (*WorkerTask)(void *context, int thread);
void workers_run(Workers *workers, int threads, WorkerTask task, void *context);

// Covers 0..count-1 with ranges that start on multiples of `grain`.
typedef void (*RangeTask)(const void *context, int thread, int64_t begin, int64_t end);
void workers_for(Workers *workers, int64_t count, int64_t grain, RangeTask task,
                 const void *context);
