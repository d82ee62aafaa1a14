#include "harness.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static atomic_int passes, failures;

bool record_check(bool passed) {
  atomic_fetch_add(passed ? &passes : &failures, 1);
  return passed;
}

int finish_tests(void) {
  printf("%d passed, %d failed\n", passes, failures);
  return failures > 0 || passes == 0;
}

Device *open_test_device(DeviceKind kind, int threads) {
  const char *wanted = getenv("CUFFT4J_DEVICE");
  bool gpu = kind == OPEN_GPU || kind == OPEN_GPU_WITH_CPU;
  if (gpu && wanted && strcmp(wanted, "cpu") == 0) return NULL;
  Error error = {0};
  Device *device = open_device(kind, 0, threads, &error);
  if (device || (gpu && !(wanted && strncmp(wanted, "gpu", 3) == 0))) return device;
  (void)fprintf(stderr, "cannot open the device: %s\n", error.message);
  abort();
}

void *test_allocate(int64_t bytes) {
  void *memory = calloc(1, (size_t)bytes);
  if (!memory) abort();
  return memory;
}

double next_random(uint64_t *state) {
  *state = *state * 6364136223846793005U + 1442695040888963407U;
  return (double)(*state >> 40) / (1 << 23) - 1;
}

Operand *memory_operand(MemoryOperand *holder, DType precision, void *memory, int64_t scalars) {
  holder->part = (HostPart){.address = memory, .depth = 1, .extents = {scalars}};
  holder->operand = (Operand){.name = "data", .host = {precision, FORM_PLAIN, {&holder->part}, 0}};
  return &holder->operand;
}
