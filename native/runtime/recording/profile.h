// What a stopped tape launches in one replay, and how long each launch takes.
#pragma once

#include "base/text.h"
#include "runtime/recording/tape.h"

// A line for each launch: what it covers, a tab, and how it runs.
// Gives the count of its calls.
int32_t profile_describe(const Tape *tape, int32_t earlier_calls, Text *text);
// Replays once, a launch at a time, and adds the microseconds of each to the list.
bool profile_replay(const Tape *tape, Backend *backend, List *times, Error *error);
