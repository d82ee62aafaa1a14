// A capture of cuFFT's work can disturb other CUDA code, so only record makes them.
#include "harness.h"
#include "ops/fft/fft.h"
#include "runtime/recording/recording.h"

static const BackendOps *staged_ops;
static int captures;

static void *count_captures(Backend *backend, const Command *commands, int64_t count, bool loops,
                            void *plain, Error *error) {
  bool transforms = false;
  for (int64_t i = 0; i < count; i++) transforms |= commands[i].kind == COMMAND_FFT;
  captures += transforms && !(loops && plain);
  return staged_ops->capture(backend, commands, count, loops, plain, error);
}

// Replays overlap in the fused transforms of the square. The prime line's stay plain.
static Recording *record_partly_fused(Device *device, Array *square, Array *prime, Error *error) {
  FftSpec of_square, of_prime;
  fft_spec_make(&of_square, &square->shape, false, error);
  fft_spec_make(&of_prime, &prime->shape, false, error);
  Operand z = {.name = "z", .array = square};
  Operand p = {.name = "p", .array = prime};
  Recording *recording = recording_begin(device, error);
  for (int i = 0; i < 2; i++) CALL(device, error, fft_run(&call, &of_square, 0, &z, &z));
  CALL(device, error, fft_run(&call, &of_prime, 0, &p, &p));
  for (int i = 0; i < 2; i++) CALL(device, error, fft_run(&call, &of_square, FFT_INVERSE, &z, &z));
  recording_finish(recording, true, error, error);
  return recording;
}

int main(void) {
  Device *device = open_staged_device(1);
  device->runtime = &ONE_THREAD;
  staged_ops = device->queue.backend->ops;
  static BackendOps ops;
  ops = *staged_ops;
  ops.capture = count_captures;
  device->queue.backend->ops = &ops;
  Error error = {0};
  Array *square = zeros(device, COMPLEX128, &(Shape){2, {16, 16}}, &error);
  Array *prime = zeros(device, COMPLEX128, &(Shape){1, {11}}, &error);
  Array *done = zeros(device, FLOAT64, &(Shape){1, {1}}, &error);
  Recording *recording = record_partly_fused(device, square, prime, &error);
  int recorded = captures;
  CHECK(recorded > 1, "%d captures, so the replays do not overlap", recorded);
  for (int times = 1; times < 40; times *= 3) recording_run(recording, NULL, times, &error);
  recording_run(recording, done, 40, &error);
  CHECK(captures == recorded && error.status == STATUS_OK, "%d late captures. %s",
        captures - recorded, error.message);
  recording_release(recording);
  array_release(done);
  array_release(prime);
  array_release(square);
  device_close(device);  // the released recording still holds arrays, which hold the device
  device_release(device);
  return finish_tests();
}
