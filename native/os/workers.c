#include "os/workers.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "os/clock.h"
#include "os/memory.h"
#include "os/thread.h"

// Waking a sleeper costs tens of microseconds, as much as a mid-sized transfer. This spans the
// gap between a call's upload and its download.
#define SPIN_NANOSECONDS 300000
#define RANGES_PER_THREAD 4

typedef enum { IDLE, OFFERED, RUNNING } HelperState;

typedef struct {
  Workers *workers;
  int index;
  Thread thread;
  Semaphore wake;
  _Atomic HelperState state;
  atomic_bool asleep;
  char apart[128];  // keeps spinning neighbours off each other's cache lines
} Helper;

struct Workers {
  int threads;
  int started;
  atomic_bool stopping;
  WorkerTask task;
  void *context;
  Helper helpers[];
};

static bool is_wanted(Helper *helper) {
  return helper->state == OFFERED || helper->workers->stopping;
}

static void await_offer(Helper *helper) {
  int64_t deadline = clock_nanoseconds() + SPIN_NANOSECONDS;
  for (unsigned spins = 1; !is_wanted(helper); spins++) {
    thread_relax(spins);
    if (spins % 32 != 0 || clock_nanoseconds() < deadline) continue;
    helper->asleep = true;
    // Whoever clears the flag owes a post; take it even if the offer has been seen.
    if (!is_wanted(helper) || !atomic_exchange(&helper->asleep, false)) {
      semaphore_wait(&helper->wake);
    }
    return;
  }
}

static void wake(Helper *helper) {
  if (helper->asleep && atomic_exchange(&helper->asleep, false)) semaphore_post(&helper->wake);
}

static void *helper_main(void *argument) {
  Helper *helper = argument;
  Workers *workers = helper->workers;
  thread_set_name("cufft4j-worker");
  while (!workers->stopping) {
    await_offer(helper);
    HelperState offered = OFFERED;
    if (atomic_compare_exchange_strong(&helper->state, &offered, RUNNING)) {
      workers->task(workers->context, helper->index);
      helper->state = IDLE;
    }
  }
  return NULL;
}

// A helper that cannot start only costs speed.
static int start_helpers(Workers *workers, int wanted) {
  while (workers->started < wanted) {
    Helper *helper = &workers->helpers[workers->started];
    helper->workers = workers;
    helper->index = workers->started + 1;
    semaphore_init(&helper->wake);
    if (!thread_start(&helper->thread, DEFAULT_STACK, helper_main, helper)) {
      semaphore_destroy(&helper->wake);
      return workers->started;
    }
    workers->started++;
  }
  return wanted;
}

Workers *workers_create(int threads, Error *error) {
  Workers *workers = allocate_zeroed(sizeof(Workers) + (size_t)threads * sizeof(Helper), error);
  if (workers) workers->threads = threads;
  return workers;
}

void workers_destroy(Workers *workers) {
  if (!workers) return;
  workers->stopping = true;
  for (int i = 0; i < workers->started; i++) wake(&workers->helpers[i]);
  for (int i = 0; i < workers->started; i++) {
    thread_join(workers->helpers[i].thread);
    semaphore_destroy(&workers->helpers[i].wake);
  }
  free(workers);
}

int workers_threads(const Workers *workers) {
  return workers ? workers->threads : 1;
}

void workers_run(Workers *workers, int threads, WorkerTask task, void *context) {
  int helpers = (int)min64(threads, workers_threads(workers)) - 1;
  if (!workers || helpers < 1) {
    task(context, 0);
    return;
  }
  helpers = start_helpers(workers, helpers);
  workers->task = task;
  workers->context = context;
  for (int i = 0; i < helpers; i++) workers->helpers[i].state = OFFERED;
  for (int i = 0; i < helpers; i++) wake(&workers->helpers[i]);
  task(context, 0);
  for (int i = 0; i < helpers; i++) {
    HelperState offered = OFFERED;
    atomic_compare_exchange_strong(&workers->helpers[i].state, &offered, IDLE);
  }
  for (int i = 0; i < helpers; i++) {
    for (unsigned spins = 1; workers->helpers[i].state != IDLE; spins++) thread_relax(spins);
  }
}

typedef struct {
  RangeTask task;
  const void *context;
  int64_t count, step;
  _Atomic int64_t next;
} Ranges;

static void claim_ranges(void *context, int thread) {
  Ranges *ranges = context;
  for (;;) {
    int64_t begin = atomic_fetch_add(&ranges->next, ranges->step);
    if (begin >= ranges->count) return;
    ranges->task(ranges->context, thread, begin, min64(begin + ranges->step, ranges->count));
  }
}

void workers_for(Workers *workers, int64_t count, int64_t grain, RangeTask task,
                 const void *context) {
  int64_t threads = workers_threads(workers);
  if (threads == 1 || count <= grain) {
    task(context, 0, 0, count);
    return;
  }
  Ranges ranges = {task, context, count,
                   round_up(divide_up(count, threads * RANGES_PER_THREAD), grain), 0};
  workers_run(workers, (int)min64(threads, divide_up(count, ranges.step)), claim_ranges, &ranges);
}
