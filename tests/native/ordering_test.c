// The staged back end must show missing synchronisation: with any one kind of it left out, the
// numbers come out wrong.
#include <stdlib.h>

#include "harness.h"
#include "ops/arrays/copy.h"

// With many rows, chunks go up, are computed and come down at once. A few go in one piece.
enum { FEW_ROWS = 16, MANY_ROWS = 40000 };

typedef enum {
  NOTHING,
  FOLLOW_BY_QUEUE,
  FOLLOW_BY_STREAM,
  WAIT_FOR_QUEUE,
  WAIT_FOR_STREAM
} Omission;

static const BackendOps *real;
static Omission omitted;

static bool follow(Backend *backend, Stream *stream, Stream *leader, Error *error) {
  return omitted == (stream ? FOLLOW_BY_STREAM : FOLLOW_BY_QUEUE) ||
         real->follow(backend, stream, leader, error);
}

static bool wait_for(Backend *backend, Stream *stream, Error *error) {
  return omitted == (stream ? WAIT_FOR_STREAM : WAIT_FOR_QUEUE) ||
         real->wait(backend, stream, error);
}

// Each row of four ones becomes 4, 0, 0, 0 on the host, and then four fours on the device.
static bool gives_fours(Device *device, int64_t rows) {
  int64_t scalars = 4 * rows * 2;
  double *numbers = test_allocate(scalars * dtype_bytes(FLOAT64));
  for (int i = 0; i < scalars; i++) numbers[i] = 1;
  Error error = {0};
  MemoryOperand holder;
  Operand *host = memory_operand(&holder, FLOAT64, numbers, scalars);
  const FftSpec spec = {{2, {rows, 4}}, 2, NOT_HALVED, NORM_NONE};
  Operand z = {.name = "z", .array = zeros(device, COMPLEX128, &spec.shape, &error)};
  bool right =
      CALL(device, &error,
           fft_run(&call, &spec, 0, host, host) && copy_operand(&call, host, &z) &&
               fft_run(&call, &spec, FFT_INVERSE, &z, &z) && copy_operand(&call, &z, host));
  CHECK(right, "%s", error.message);
  for (int i = 0; i < scalars; i++) right &= numbers[i] == 4;
  array_release(z.array);
  free(numbers);
  return right;
}

int main(void) {
  for (omitted = NOTHING; omitted <= WAIT_FOR_STREAM; omitted++) {
    Device *device = open_staged_device(1);
    real = device->queue.backend->ops;
    BackendOps ops = *real;
    ops.follow = follow;
    ops.wait = wait_for;
    device->queue.backend->ops = &ops;
    if (omitted == NOTHING) CHECK(gives_fours(device, FEW_ROWS), "with few rows");
    CHECK(gives_fours(device, MANY_ROWS) == (omitted == NOTHING), "with omission %d", omitted);
    device_release(device);
  }
  return finish_tests();
}
