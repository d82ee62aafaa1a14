#include "cpu/cpu_backend.h"

#include <stdio.h>
#include <stdlib.h>

#include "cpu/cpu_commands.h"
#include "os/memory.h"

static void destroy(Backend *backend) {
  free(backend);
}

static bool enter(void *context, ThreadState *saved, Error *error) {
  *saved = 0;
  return true;
}

static void leave(ThreadState saved) {}

static void *allocate(Backend *backend, int64_t bytes, Error *error) {
  return allocate_aligned(bytes, error);
}

static void release(Backend *backend, void *memory) {
  free_aligned(memory);
}

static void release_pinned(void *context, void *memory) {
  free_aligned(memory);
}

static bool wait_for(Backend *backend, Stream *stream, Error *error) {
  return true;
}

#define RUN_ON_CPU(KIND, Type, name)                  \
  case COMMAND_##KIND:                                \
    cpu_##name(cpu_workers(backend), &command->name); \
    break;

static bool run(Backend *backend, const Command *command, Error *error) {
  switch (command->kind) {
    CPU_COMMANDS(RUN_ON_CPU)
    default:
      return FAIL(error, STATUS_DEVICE_FAILED, "the CPU has no such command");
  }
  return true;
}

static const BackendOps OPS = {
    .destroy = destroy,
    .enter = enter,
    .leave = leave,
    .allocate = allocate,
    .release = release,
    .allocate_pinned = allocate,
    .release_pinned = release_pinned,
    .wait = wait_for,
    .run = run,
    .plan_fft = cpu_plan_fft,
    .plan_formula = cpu_plan_formula,
};

Backend *cpu_backend_open(Workers *workers, Error *error) {
  CpuBackend *cpu = allocate_zeroed(sizeof *cpu, error);
  if (!cpu) return NULL;
  int threads = workers_threads(workers);
  cpu->workers = workers;
  cpu->base = (Backend){.ops = &OPS,
                        .memory_bytes = memory_size(),
                        .abilities = {.shares_host_memory = true,
                                      .fft_takes_two_batch_axes = true,
                                      .fft_takes_any_alignment = true,
                                      .fft_takes_any_spectrum = true,
                                      .fft_scales = true,
                                      .max_pass_elements = MAX_ELEMENTS}};
  (void)snprintf(cpu->base.name, sizeof cpu->base.name, "CPU (%d thread%s)", threads,
                 threads == 1 ? "" : "s");
  return &cpu->base;
}
