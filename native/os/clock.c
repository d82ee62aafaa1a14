#include "os/clock.h"

#include <time.h>

int64_t clock_nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000 + now.tv_nsec;
}

void sleep_microseconds(int64_t microseconds) {
  nanosleep(&(struct timespec){microseconds / 1000000, (long)(microseconds % 1000000) * 1000},
            NULL);
}
