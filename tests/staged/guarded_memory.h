// Device memory whose addresses hold NaNs, except while a command runs that has declared them. So
// a read that is not declared, or one by the host, gives NaN, and such a write is lost.
#pragma once

#include "base/error.h"
#include "base/set.h"
#include "command/access.h"

typedef struct {
  Set blocks;
} GuardedMemory;

void guarded_init(GuardedMemory *memory);
void *guarded_allocate(GuardedMemory *memory, int64_t bytes, Error *error);
void guarded_free(GuardedMemory *memory, void *address);

// Where the contents of an address really are. Other memory is its own contents.
char *guarded_contents(const GuardedMemory *memory, const void *address);
// Fails if an access runs past the end of its block.
bool guarded_check(const GuardedMemory *memory, const Accesses *accesses, Error *error);
// Before and after a command.
void guarded_reveal(const GuardedMemory *memory, const Accesses *accesses);
void guarded_conceal(const GuardedMemory *memory, const Accesses *accesses);
