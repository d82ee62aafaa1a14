#include "runtime/memory/footprint.h"
#include "os/clock.h"

Footprint object_footprint = {.allowance = 64 * MIB};
Footprint device_footprint = {.allowance = 1024 * MIB};

static _Atomic int64_t live_heap_bytes;

void footprint_add(Footprint *footprint, int64_t bytes) {
  footprint->bytes += bytes;
}

void footprint_remove(Footprint *footprint, int64_t bytes) {
  int64_t left = atomic_fetch_sub(&footprint->bytes, bytes) - bytes;
  if (left < footprint->least_bytes) footprint->least_bytes = left;
}

// A collection takes time in proportion to the live heap, so a large heap allows more growth.
void footprint_collect_if_grown(Footprint *footprint, const Runtime *runtime, Error *error) {
  int64_t least = footprint->least_bytes;
  int64_t bytes = footprint->bytes;
  if (bytes - least <= max64(max64(footprint->allowance, least / 2), live_heap_bytes) ||
      !atomic_compare_exchange_strong(&footprint->least_bytes, &least, bytes)) {
    return;
  }
  live_heap_bytes = runtime->collect(error);
  // A thread that makes garbage faster than it is cleaned must wait while that goes on.
  for (int64_t before = INT64_MAX; footprint->least_bytes < before;) {
    before = footprint->least_bytes;
    await_cleaners(10);
  }
}

void await_cleaners(long milliseconds) {
  sleep_microseconds(milliseconds * 1000);
}
