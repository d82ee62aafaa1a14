// When a process ends, C++ libraries such as NVRTC destroy their globals, and a thread that is
// still within one crashes it. So the end waits for guarded work.
#pragma once

#include "os/thread.h"

// False if the process is ending already. Lower it in either case.
bool exit_guard_raise(void);
void exit_guard_lower(void);

// As thread_join, for a thread that does guarded work.
void exit_guard_join(Thread thread);
