// One operation's hold on a queue. Scratch memory and plans taken through it go back when it ends,
// so an operation that fails half-way has nothing to undo.
#pragma once

#include "runtime/device.h"

// What becomes of a call that its thread makes while it is recording.
typedef enum {
  RECORDED,
  UNRECORDED,  // takes effect at once
  NEEDS_HOST,  // is refused
} CallKind;

typedef struct {
  Device *device;
  Queue *queue;
  Backend *backend;  // takes only commands if there is a recording
  Recording *recording;
  Error *error;
  Block *scratch;
  ThreadState saved;
} Call;

// After either succeeds, call_end must follow.
bool call_begin(Call *call, Device *device, CallKind kind, Error *error);
bool call_begin_aside(Call *call, Device *device, Error *error);
// Returns whether the whole call succeeded.
bool call_end(Call *call);

// Fails within a recording. `what` completes "... cannot be recorded".
bool call_check_live(const Call *call, const char *what);

// Says whether the step that just failed for want of memory deserves another try. `wait` starts at
// 0.
bool call_make_room(Call *call, bool drops_plans, long *wait);

// Memory that outlasts the call, for pool_give.
Block *call_allocate(Call *call, int64_t bytes);
void *call_scratch(Call *call, int64_t bytes);
const Plan *call_plan(Call *call, const PlanKey *key);
