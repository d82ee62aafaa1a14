// The process ends while a library works, which has just asked to be destroyed then, as NVRTC does.
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "harness.h"
#include "os/clock.h"
#include "os/large_stack.h"
#include "os/thread.h"

static atomic_bool is_working;
static Semaphore under_way;

static bool do_nothing(void *context, Error *error) {
  return true;
}

static void destroy_library(void) {
  CHECK(!is_working, "destroyed while it works");
  CHECK(!on_large_stack(do_nothing, NULL, &(Error){0}), "more work began");
  const int status = finish_tests();
  (void)fflush(stdout);
  _exit(status);
}

static bool use_library(void *context, Error *error) {
  is_working = true;
  if (atexit(destroy_library) != 0) abort();
  sleep_microseconds(300000);
  semaphore_post(&under_way);
  sleep_microseconds(300000);
  is_working = false;
  return true;
}

static void *call_library(void *unused) {
  on_large_stack(use_library, NULL, &(Error){0});
  return NULL;
}

int main(void) {
  Thread thread;
  semaphore_init(&under_way);
  if (thread_start(&thread, DEFAULT_STACK, call_library, NULL)) semaphore_wait(&under_way);
  return 1;
}
