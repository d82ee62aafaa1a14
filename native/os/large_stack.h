// A Java thread may have only 80 KiB of stack left for native code, and overflowing it ends the
// JVM. So recursion, and foreign code that plans or compiles, get a thread of their own.
#pragma once

#include "base/error.h"

typedef bool (*Task)(void *context, Error *error);

// Returns what the task returned, once it has ended.
bool on_large_stack(Task task, void *context, Error *error);
