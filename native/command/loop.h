// Replaying until a number on the device is set. Both back ends compile this header.
#pragma once

#include "base/element.h"

typedef struct {
  const void *flag;  // one element; anything but 0 stops the loop, NaN too
  DType dtype;
  bool stopped;
  int64_t replays, limit;
} Loop;

// Counts a replay that has left this in the flag, and says whether another is due.
SHARED bool loop_goes_on(Loop *loop, Element flag) {
  loop->stopped = flag.re != 0 || flag.im != 0;
  return ++loop->replays < loop->limit && !loop->stopped;
}
