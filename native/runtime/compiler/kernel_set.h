// The distinct kernels of one recording.
#pragma once

#include "runtime/call.h"

// For one replay; those that span two may add as many. This bounds the time that compiling takes.
#define MAX_KERNELS 16

typedef struct {
  Fusion *fusions[2 * MAX_KERNELS];
  int count;
} KernelSet;

// Gives its own copy, or NULL: with no error if it would pass `limit`.
const Fusion *kernel_set_add(KernelSet *set, const Fusion *fusion, int limit, Error *error);
void kernel_set_keep_only(KernelSet *set, int count);

// Compiles the kernels side by side, gives their plans to the tape, and points the commands to
// those.
bool kernel_set_plan(const KernelSet *set, Call *call, Tape *tape, List *commands, Error *error);
