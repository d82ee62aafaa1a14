// Turns a tape's units into steps.
#pragma once

#include "runtime/compiler/step.h"

// What the compiler has decided about a unit.
typedef struct {
  const char *why_plain;  // NULL while it may be fused
  int parts;
  DType copied;
  Region tiles;  // of the first part, if a transform has them
} Verdict;

typedef struct {
  const Tape *tape;
  const Backend *backend;
  Verdict *verdicts;  // for each unit
  List steps;
} Listing;

// Finds which units can be fused, and which are batches over slices that others know one by one.
void listing_judge(Listing *listing);
// Gives transforms their tiles from the pool, as far as it has room. They become the tape's
// scratch.
void listing_take_tiles(Listing *listing, Tape *tape, Pool *pool);
// Replaces the steps by those of the present verdicts.
bool listing_fill(Listing *listing, Error *error);

static inline const Unit *listed_unit(const Listing *listing, int64_t index) {
  return (const Unit *)listing->tape->units.items + index;
}

// Indices past the end go on into the next replay.
static inline const Step *listed_step(const Listing *listing, int64_t index) {
  return (const Step *)listing->steps.items + index % listing->steps.count;
}
