// What a finished recording runs: its own commands, or those that the compiler has made of them.
#pragma once

#include "runtime/list.h"
#include "runtime/recording/sequence.h"

// A fused kernel, or the plain commands of one unit.
typedef struct {
  int32_t first_unit, end_unit, commands;
  const char *why_plain;  // NULL for a fused kernel
} Launch;

typedef struct {
  Sequence once;
  // Several replays are the opening, then the body for all but one, then the closing. The body runs
  // from within one replay into the next, and leaves out stores that only a user could see. It may
  // be empty.
  Sequence opening, body, closing;
  List compiled;  // the commands of all four, unless they are the tape's own
  List launches;  // of `once`; empty if `why_plain` holds for all units
  const char *why_plain;
  int64_t footprint;
} Replays;

// A graph of transforms can disturb other CUDA code, so those are all made now. Others may wait.
void replays_make_graphs(Replays *replays, Backend *backend, Error *error);
bool replays_run(Replays *replays, Backend *backend, int64_t times, Error *error);
void replays_free(Replays *replays, Backend *backend);
