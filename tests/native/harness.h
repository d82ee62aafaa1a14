// What the C tests share. CUFFT4J_DEVICE=gpu makes a missing GPU a failure, and =cpu leaves it out.
#pragma once

#include <stdio.h>

#include "core/operand.h"
#include "open.h"

#define CHECK(condition, ...)                \
  do {                                       \
    if (!record_check(condition)) {          \
      printf("%s:%d: ", __FILE__, __LINE__); \
      printf(__VA_ARGS__);                   \
      printf("\n");                          \
    }                                        \
  } while (0)

bool record_check(bool passed);
// Prints the counts and returns the exit status.
int finish_tests(void);

// NULL only for a GPU that is absent and not required.
Device *open_test_device(DeviceKind kind, int threads);

// Never NULL.
void *test_allocate(int64_t bytes);
// Uniform in -1..1, and exact in float.
double next_random(uint64_t *state);

typedef struct {
  Operand operand;
  HostPart part;
} MemoryOperand;

Operand *memory_operand(MemoryOperand *holder, DType precision, void *memory, int64_t scalars);
