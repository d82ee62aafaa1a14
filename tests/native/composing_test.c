// Operations within one call, on scratch memory, and loops that the device ends.
#include "harness.h"
#include "ops/arrays/copy.h"
#include "ops/arrays/rearrange.h"
#include "runtime/recording/recording.h"
#include "runtime/recording/repeat.h"

// Rolling a spectrum by one bin multiplies the signal by 1, i, -1, -i.
static bool modulate(Call *call, Operand *z) {
  const FftSpec spec = {z->array->shape, 1, NOT_HALVED, NORM_BACKWARD};
  Array bins;
  Operand spectrum = {.name = "spectrum", .array = &bins};
  return array_of_scratch(call, COMPLEX128, &spec.shape, &bins) &&
         fft_run(call, &spec, 0, z, &spectrum) &&
         array_roll(call, &bins, &bins, &(PerAxis){1, {1}}) &&
         fft_run(call, &spec, FFT_INVERSE, &spectrum, z);
}

static void compose_in_a_recording(Device *device) {
  double numbers[] = {1, 0, 2, 0, 3, 0, 4, 0};
  const double expected[] = {1, 0, 0, -2, -3, 0, 0, 4};
  Error error = {0};
  MemoryOperand holder;
  Operand *host = memory_operand(&holder, FLOAT64, numbers, 8);
  Operand z = {.name = "z", .array = zeros(device, COMPLEX128, &(Shape){1, {4}}, &error)};
  CALL(device, &error, copy_operand(&call, host, &z));
  Recording *step = recording_begin(device, &error);
  CHECK(CALL(device, &error, modulate(&call, &z)) && recording_finish(step, true, &error, &error) &&
            recording_run(step, NULL, 3, &error) &&
            CALL(device, &error, copy_operand(&call, &z, host)),
        "%s", error.message);
  for (int i = 0; i < 8; i++)
    CHECK(fabs(numbers[i] - expected[i]) < 1e-14, "part %d is %g", i, numbers[i]);
  recording_release(step);
  array_release(z.array);
}

// Each replay moves a number one place nearer to the flag, which is element 0.
static void loop_until_it_arrives(Call *call, int distance, int64_t limit, double number,
                                  bool transforms) {
  enum { LENGTH = 64 };
  double numbers[LENGTH] = {0};
  numbers[distance] = number;
  MemoryOperand holder;
  Operand *host = memory_operand(&holder, FLOAT64, numbers, LENGTH);
  Array line;
  Operand on_device = {.name = "line", .array = &line};
  char *moved = call_scratch(call, sizeof numbers);
  const Plan *plan =
      call_plan(call, &(PlanKey){.pass = {COMPLEX_TO_COMPLEX, FLOAT64, 1, {LENGTH / 2}, 1, 1}});
  if (!plan || !array_of_scratch(call, FLOAT64, &(Shape){1, {LENGTH}}, &line) ||
      !copy_operand(call, host, &on_device))
    return;
  const Command commands[] = {
      {COMMAND_COPY, .copy = {moved, line.data + 8, sizeof numbers - 8, FLOAT64}},
      {COMMAND_COPY, .copy = {line.data, moved, sizeof numbers - 8, FLOAT64}},
      {COMMAND_FFT,
       .fft = {&plan->key.pass, plan->made.handle, line.data, moved, NULL,
               call_scratch(call, plan->made.work_bytes), plan->made.work_bytes, false, 1}}};
  Replays replays = {.once = {.commands = commands, .count = 2 + transforms}};
  Loop loop = {.flag = line.data, .dtype = FLOAT64, .limit = limit};
  if (replay_slice(call, &replays, &loop)) copy_operand(call, &on_device, host);
  int64_t due = min64(distance, limit);
  CHECK(loop.replays == due && loop.stopped == (distance <= limit) && numbers[distance - due] != 0,
        "%d replays towards %d, with a limit of %d", (int)loop.replays, distance, (int)limit);
  replays_free(&replays, call->backend);
}

int main(void) {
  Device *devices[] = {open_test_device(OPEN_CPU, 2), open_staged_device(2),
                       open_test_device(OPEN_GPU, 2)};
  for (int i = 0; i < 3 && devices[i]; i++) {
    devices[i]->runtime = &ONE_THREAD;
    compose_in_a_recording(devices[i]);
    const int counts[] = {1, 2, 3, 40};
    for (int choice = 0; choice < 64; choice++) {
      Error error = {0};
      CHECK(CALL(devices[i], &error,
                 loop_until_it_arrives(&call, counts[choice % 4], counts[choice / 4 % 4],
                                       choice & 16 ? NAN : -2, choice & 32)),
            "%s", error.message);
    }
    device_release(devices[i]);
  }
  return finish_tests();
}
