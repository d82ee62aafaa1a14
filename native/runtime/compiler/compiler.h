// Compiles a recording: steps that depend on each other within the same lines of the data become
// one kernel. It follows rules and never timings, and knows nothing of any one back end.
#pragma once

#include "runtime/call.h"

// Gives its kernels to a tape that has stopped. After a failure it keeps its plain commands.
bool compile_tape(const Call *call, Tape *tape, Error *error);
