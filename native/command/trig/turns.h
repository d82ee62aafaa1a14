// Tables of points on the unit circle. Both back ends compile this header.
#pragma once

#include "base/element.h"
#include "command/access.h"

#define MAX_TURN_RUNS 6

// Entry k of a run is exp(-i pi (first + k) / half_turn).
typedef struct {
  int64_t count;
  double first, half_turn;
} TurnRun;

// The runs follow each other in `out`.
typedef struct {
  void *out;  // COMPLEX128
  int64_t count;
  int run_count;
  TurnRun runs[MAX_TURN_RUNS];
} Turns;

SHARED void turns_element(const Turns *turns, int64_t index) {
  const TurnRun *run = turns->runs;
  int64_t k = index;
  for (; k >= run->count; run++) k -= run->count;
  double angle = PI * ((run->first + (double)k) / run->half_turn);
  Element turn = {cos(angle), -sin(angle)};
  element_store(turns->out, COMPLEX128, index, turn);
}

static inline void turns_accesses(const Turns *turns, Accesses *list) {
  add_access(list, ACCESS_WRITE, turns->out, turns->count * dtype_bytes(COMPLEX128));
}
