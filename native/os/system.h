// What the portable files of this folder ask of each system.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/numbers.h"

#define VECTOR_ALIGNMENT 64

int64_t system_memory_bytes(void);
// NULL if there is no room.
void *system_allocate(size_t bytes);
void system_free(void *memory);

// Whether a Java thread has less than the 80 KiB that a call may use.
bool system_stack_is_short(void);

// Until the second call, the thread's numbers have a decimal point.
void *system_enter_plain_locale(void);
void system_leave_plain_locale(void *before);

// Until the second call, the thread's arithmetic keeps all the digits of a long double.
unsigned system_enter_full_precision(void);
void system_leave_full_precision(unsigned before);
