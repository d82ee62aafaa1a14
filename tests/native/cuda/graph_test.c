// A recording whose graph cannot be built still runs, only slower. So these look at the graphs.
#include "cuda/gpu.h"
#include "harness.h"

static void copy_and_fill(Backend *backend, int64_t bytes, bool loops) {
  Error error = {0};
  char *memory = backend->ops->allocate(backend, 2 * bytes, &error);
  const Command commands[] = {
      {COMMAND_FILL, .fill = {memory, 7, bytes}},
      {COMMAND_COPY, .copy = {.to = memory + bytes, .from = memory, .bytes = bytes}}};
  void *graph = memory ? gpu_capture(backend, commands, 2, loops, NULL, &error) : NULL;
  CHECK(graph, "no graph for %lld bytes, loops %d: %s", (long long)bytes, loops, error.message);
  if (graph && !loops) {
    char last = 0;
    gpu_replay(backend, graph, &error);
    backend->ops->copy(backend, NULL, &last, memory + 2 * bytes - 1, 1, &error);
    CHECK(backend->ops->wait(backend, NULL, &error) && last == 7, "%d %s", last, error.message);
  }
  if (graph) gpu_destroy_graph(backend, graph);
  if (memory) backend->ops->release(backend, memory);
}

// The loop holds a copy of the graph that was captured.
static void loop_of_cufft(Backend *backend) {
  Error error = {0};
  FftPass pass = {.kind = COMPLEX_TO_COMPLEX,
                  .precision = FLOAT64,
                  .rank = 1,
                  .lengths = {64},
                  .outer = 1,
                  .inner = 1};
  BackendPlan plan = {0};
  void *memory = backend->ops->allocate(backend, 64 * dtype_bytes(COMPLEX128), &error);
  if (memory && gpu_plan_fft(backend, &pass, &plan, &error)) {
    Command command = {
        COMMAND_FFT,
        .fft = {.pass = &pass, .plan = plan.handle, .in = memory, .out = memory, .scale = 1}};
    void *plain = gpu_capture(backend, &command, 1, false, NULL, &error);
    void *loop = plain ? gpu_capture(backend, &command, 1, true, plain, &error) : NULL;
    CHECK(loop, "no loop: %s", error.message);
    if (loop) gpu_destroy_graph(backend, loop);
    if (plain) gpu_destroy_graph(backend, plain);
    plan.destroy(backend, plan.handle);
  }
  CHECK(error.status == STATUS_OK, "%s", error.message);
  if (memory) backend->ops->release(backend, memory);
}

int main(void) {
  Device *device = open_test_device(OPEN_GPU, 1);
  if (!device) {
    puts("no GPU");
    return SKIPPED;
  }
  Backend *backend = device->queue.backend;
  ThreadState saved = 0;
  CHECK(gpu_enter(backend->context, &saved, &(Error){0}), "no context");
  copy_and_fill(backend, 1001, false);
  if (backend->memory_bytes > 12 * KIB * MIB) copy_and_fill(backend, 4 * KIB * MIB + 8, false);
  if (driver.has_newer_graphs) copy_and_fill(backend, 1001, true);
  if (driver.has_newer_graphs) loop_of_cufft(backend);
  gpu_leave(saved);
  device_release(device);
  return finish_tests();
}
