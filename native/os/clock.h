#pragma once

#include "base/numbers.h"

// From an arbitrary start. It never goes back.
int64_t clock_nanoseconds(void);
void sleep_microseconds(int64_t microseconds);
