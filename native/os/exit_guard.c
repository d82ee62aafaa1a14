#include "os/exit_guard.h"

#include <stdatomic.h>
#include <time.h>

#include "os/clock.h"

static atomic_int raised;
static atomic_bool is_ending;

bool exit_guard_raise(void) {
  raised++;
  return !is_ending;
}

void exit_guard_lower(void) {
  raised--;
}

#ifdef __GLIBC__
#define SECOND 1000000000LL
// The work may be waiting for a thread that the JVM has stopped.
#define LONGEST_WAIT (10 * SECOND)

// The C++ ABI's atexit. Finalizing runs a key's handlers and removes them.
// NOLINTBEGIN(bugprone-reserved-identifier)
int __cxa_atexit(void (*handler)(void *), void *argument, void *key);
void __cxa_finalize(void *key);
// NOLINTEND(bugprone-reserved-identifier)

static _Atomic uint64_t renewing_thread;

static void await_guarded_work(void *unused) {
  if (renewing_thread == thread_number() || atomic_exchange(&is_ending, true)) return;
  const int64_t deadline = clock_nanoseconds() + LONGEST_WAIT;
  while (raised > 0 && clock_nanoseconds() < deadline) sleep_microseconds(1000);
}

// The latest handler runs first, and those libraries add theirs in the midst of their work.
static void renew_handler(void) {
  static Mutex lock = MUTEX_UNLOCKED;
  mutex_lock(&lock);
  renewing_thread = thread_number();
  __cxa_finalize(&lock);
  __cxa_atexit(await_guarded_work, NULL, &lock);
  renewing_thread = 0;
  mutex_unlock(&lock);
}

static bool joins_within_a_millisecond(Thread thread) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  const int64_t end = now.tv_nsec + SECOND / 1000;
  return pthread_timedjoin_np(thread, NULL,
                              &(struct timespec){now.tv_sec + end / SECOND, end % SECOND}) == 0;
}

void exit_guard_join(Thread thread) {
  renew_handler();
  for (bool has_ended = false; !has_ended; renew_handler())
    has_ended = joins_within_a_millisecond(thread);
}
#else
// Windows stops a process's threads before it ends its libraries, and macOS has none of them.
void exit_guard_join(Thread thread) {
  thread_join(thread);
}
#endif
