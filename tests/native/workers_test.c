// Every index is visited once, whether the helpers are spinning, asleep or not yet started.
#include <stdlib.h>
#include <time.h>

#include "harness.h"

static void count_visits(const void *context, int thread, int64_t begin, int64_t end) {
  int *visits = (int *)context;
  for (int64_t i = begin; i < end; i++) visits[i]++;
}

static double cpu_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void sleep_microseconds(long count) {
  nanosleep(&(struct timespec){0, count * 1000}, NULL);
}

int main(void) {
  enum { COUNT = 5003, ROUNDS = 2000 };
  Error error = {0};
  Workers *workers = workers_create(6, &error);
  int *visits = test_allocate(COUNT * sizeof(int));
  for (int round = 0; round < ROUNDS; round++) {
    workers_for(workers, COUNT, 1 + round % 97, count_visits, visits);
    if (round % 4 == 0) sleep_microseconds(round % 600);  // around the moment they fall asleep
  }
  int wrong = 0;
  for (int i = 0; i < COUNT; i++) wrong += visits[i] != ROUNDS;
  CHECK(wrong == 0, "%d indices were missed or repeated", wrong);

  sleep_microseconds(100000);
  double before = cpu_seconds();
  sleep_microseconds(300000);
  double used = cpu_seconds() - before;
  CHECK(used < 0.03, "idle helpers used %.3f s of CPU in 0.3 s", used);
  workers_destroy(workers);
  free(visits);
  return finish_tests();
}
