// Native memory that only a garbage collection would free. The collector sees just the small Java
// halves of its owners, and would let them fill the machine, so growth here prompts a collection.
#pragma once

#include <stdatomic.h>

#include "base/error.h"
#include "base/numbers.h"

// What the runtime needs from the language that calls it.
typedef struct {
  // Names the calling thread.
  int64_t (*thread_id)(Error *error);
  // Starts a garbage collection, which may orphan forgotten objects. Returns the bytes that
  // survive.
  int64_t (*collect)(Error *error);
  // Fails if the thread should give up a loop that has made so many of its replays.
  bool (*check_not_interrupted)(int64_t done, int64_t wanted, Error *error);
} Runtime;

typedef struct {
  _Atomic int64_t bytes;
  _Atomic int64_t least_bytes;  // since the last collection
  int64_t allowance;
} Footprint;

// The structs behind Java objects, and pinned buffers. It is looked at whenever one is made.
extern Footprint object_footprint;
// The pools and staging memory of all devices. It is looked at whenever one more opens.
extern Footprint device_footprint;

void footprint_add(Footprint *footprint, int64_t bytes);
void footprint_remove(Footprint *footprint, int64_t bytes);
void footprint_collect_if_grown(Footprint *footprint, const Runtime *runtime, Error *error);

// Cleaners run some time after a collection.
void await_cleaners(long milliseconds);
