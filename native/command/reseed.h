// Sets the position of a formula's random numbers. Both back ends compile this header.
#pragma once

#include "base/random.h"
#include "command/access.h"

typedef struct {
  RandomState *state;
  RandomState position;
} Reseed;

SHARED void reseed(const Reseed *job) {
  *job->state = job->position;
}

static inline void reseed_accesses(const Reseed *job, Accesses *list) {
  add_access(list, ACCESS_WRITE, job->state, sizeof *job->state);
}
