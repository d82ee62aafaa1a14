// A formula's own random numbers.
//
// A stream is known by its number: the order in which it was made, on a new device or since a
// seeding. It follows the device's seed when it is next used. So streams that are no longer used
// cannot change another's numbers, whether or not they have been collected.
#pragma once

#include "runtime/array.h"

typedef struct {
  Array state;  // holds a RandomState
  uint64_t number;
  uint64_t seedings;  // of the device, that it has followed
  bool precedes_seedings;
} RandomStream;

// Needs a live call. It is released as an array is.
RandomStream *random_stream_make(Call *call);
// Must come before any command that reads or writes the state.
RandomState *random_stream_use(Call *call, RandomStream *stream);

void device_seed(const Call *call, uint64_t seed);
