#include "cpu/cpu_backend.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cpu/cpu_commands.h"
#include "cpu/fft/tables.h"
#include "os/memory.h"

#define COPY_GRAIN_BYTES (256 * KIB)
// Small, so that tests reach it.
#define STAGED_PASS_ELEMENTS (128 * KIB)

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

// Nothing is ever in flight, so a stream is only a mark that tells it from the main queue.
static Stream *open_stream(Backend *backend, Error *error) {
  return (Stream *)backend;
}

static void close_stream(Backend *backend, Stream *stream) {}

static bool follow(Backend *backend, Stream *stream, Stream *leader, Error *error) {
  return true;
}

static bool wait_for(Backend *backend, Stream *stream, Error *error) {
  return true;
}

static bool copy(Backend *backend, Stream *stream, void *to, const void *from, int64_t bytes,
                 Error *error) {
  memcpy(to, from, (size_t)bytes);
  return true;
}

static void fill_range(const void *context, int thread, int64_t begin, int64_t end) {
  const Fill *fill = context;
  if (fill->from) {
    memcpy((char *)fill->to + begin, (const char *)fill->from + begin, (size_t)(end - begin));
  } else {
    memset((char *)fill->to + begin, fill->byte, (size_t)(end - begin));
  }
}

static bool run(Backend *backend, const Command *command, Error *error) {
  Workers *workers = cpu_workers(backend);
  switch (command->kind) {
    case COMMAND_FFT:
      return cpu_run_fft(backend, &command->fft, error);
    case COMMAND_FILL:
      workers_for(workers, command->fill.bytes, COPY_GRAIN_BYTES, fill_range, &command->fill);
      break;
    case COMMAND_FORMULA:
      cpu_run_formula(workers, &command->formula);
      break;
    case COMMAND_RESEED:
      reseed(&command->reseed);
      break;
    case COMMAND_REMAP:
      cpu_remap(workers, &command->remap);
      break;
    case COMMAND_TAKE:
      cpu_take(workers, &command->take);
      break;
    case COMMAND_STENCIL:
      cpu_stencil(workers, &command->stencil);
      break;
    case COMMAND_FOLD:
      cpu_fold(workers, &command->fold);
      break;
    case COMMAND_LOOKUP:
      cpu_lookup(workers, &command->lookup);
      break;
    case COMMAND_RANGE_CHECK:
      cpu_range_check(&command->range_check);
      break;
    case COMMAND_PRODUCT:
      cpu_product(workers, &command->product);
      break;
    case COMMAND_POWER_STEP:
      cpu_power_step(workers, &command->power_step);
      break;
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
    .open_stream = open_stream,
    .close_stream = close_stream,
    .follow = follow,
    .wait = wait_for,
    .copy = copy,
    .run = run,
    .plan_fft = cpu_plan_fft,
    .plan_formula = cpu_plan_formula,
};

Backend *cpu_backend_open(Workers *workers, bool discrete, Error *error) {
  CpuBackend *cpu = allocate_zeroed(sizeof *cpu, error);
  if (!cpu) return NULL;
  int threads = workers_threads(workers);
  cpu->workers = discrete ? NULL : workers;  // there the workers are busy staging
  cpu->base = (Backend){.ops = &OPS,
                        .memory_bytes = memory_size(),
                        .max_pass_elements = discrete ? STAGED_PASS_ELEMENTS : MAX_ELEMENTS,
                        .discrete = discrete};
  (void)snprintf(cpu->base.name, sizeof cpu->base.name, "CPU (%d thread%s%s)", threads,
                 threads == 1 ? "" : "s", discrete ? ", staged" : "");
  return &cpu->base;
}
