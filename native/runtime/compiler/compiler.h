// Compiles a recording: each run of steps within the same lines of the data becomes one kernel.
// It follows rules and never timings, and knows nothing of any one back end.
#pragma once

#include "runtime/call.h"

// Fills in the replays of a tape that has stopped. After a failure they are still the plain
// commands.
bool compile_tape(const Call *call, Tape *tape, Error *error);
