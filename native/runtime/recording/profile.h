// What a stopped tape launches in one replay, and how long each launch takes.
#pragma once

#include "runtime/recording/tape.h"

// A line for each launch: what it covers, a tab, and how it runs. For free().
char *profile_describe(const Tape *tape, Error *error);
// Replays once, a launch at a time, and adds the microseconds of each to the list.
bool profile_replay(const Tape *tape, Backend *backend, List *times, Error *error);
