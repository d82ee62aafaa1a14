// One operation's hold on a queue. Scratch memory and plans taken through it go back when it ends,
// so an operation that fails half-way has nothing to undo.
#pragma once

#include "core/device.h"

// Two directions of eight axes, for whole chunks and for a remainder.
#define MAX_CALL_PLANS (4 * MAX_RANK)

typedef struct {
  Device *device;
  Queue *queue;
  Backend *backend;
  Error *error;
  Block *scratch;
  int plan_count;
  Plan *plans[MAX_CALL_PLANS];
} Call;

// After either succeeds, call_end must follow.
bool call_begin(Call *call, Device *device, Error *error);
bool call_begin_aside(Call *call, Device *device, Error *error);
// Returns whether the whole call succeeded.
bool call_end(Call *call);

// Memory that outlasts the call, for pool_give.
Block *call_allocate(Call *call, int64_t bytes);
void *call_scratch(Call *call, int64_t bytes);
const Plan *call_plan(Call *call, const FftPass *pass);
