// What the C tests share. CUFFT4J_DEVICE=gpu makes a missing GPU a failure, and =cpu leaves it out.
#pragma once

#include <stdio.h>

#include "open.h"
#include "ops/fft/fft.h"
#include "ops/formula/formula.h"
#include "runtime/transfer/operand.h"

#define CHECK(condition, ...)                \
  do {                                       \
    if (!record_check(condition)) {          \
      printf("%s:%d: ", __FILE__, __LINE__); \
      printf(__VA_ARGS__);                   \
      printf("\n");                          \
      (void)fflush(stdout);                  \
    }                                        \
  } while (0)

// The exit status of a test that cannot run here.
#define SKIPPED 77

// For a program with one thread and no collector.
extern const Runtime ONE_THREAD;

bool record_check(bool passed);
// Prints the counts and returns the exit status.
int finish_tests(void);

// NULL only for a GPU that is absent and not required.
Device *open_test_device(DeviceKind kind, int threads);
Device *open_staged_device(int threads);

// One operation, which names its Call `call`, as Java would ask for it. Gives whether it succeeded.
#define CALL(device, error, operation) WITHIN_CALL(call, device, RECORDED, error, operation)

Array *zeros(Device *device, DType dtype, const Shape *shape, Error *error);
bool transform(Device *device, const FftSpec *spec, unsigned flags, Operand *in, Operand *out,
               Error *error);

// A new folder for files that the test plants. It goes when the test ends.
const char *test_folder(void);
// Makes the folders on the way. `path` is within test_folder.
void plant_file(const char *path, const void *contents, size_t bytes);

// Never NULL.
void *test_allocate(int64_t bytes);
// Uniform in -1..1, and exact in float.
double next_random(uint64_t *state);

typedef struct {
  Operand operand;
  HostPart part;
} MemoryOperand;

Operand *memory_operand(MemoryOperand *holder, DType precision, void *memory, int64_t scalars);

bool bind_array(Formula *formula, const char *name, const Array *array, Error *error);
