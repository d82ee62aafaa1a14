#include "cpu/cpu_backend.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cpu/tables.h"

#define COPY_GRAIN_BYTES (256 * KIB)

static void destroy(Backend *backend) {
  free(backend);
}

static bool enter(Backend *backend, Error *error) {
  return true;
}

static void *allocate(Backend *backend, int64_t bytes, Error *error) {
  return allocate_aligned(bytes, error);
}

static void release(Backend *backend, void *memory) {
  free(memory);
}

static void release_pinned(int ordinal, void *memory) {
  free(memory);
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

typedef struct {
  char *to;
  const char *from;  // NULL for zeros
} Fill;

static void fill_range(const void *context, int thread, int64_t begin, int64_t end) {
  const Fill *fill = context;
  if (fill->from) {
    memcpy(fill->to + begin, fill->from + begin, (size_t)(end - begin));
  } else {
    memset(fill->to + begin, 0, (size_t)(end - begin));
  }
}

static bool copy(Backend *backend, Stream *stream, void *to, const void *from, int64_t bytes,
                 Error *error) {
  workers_for(stream ? NULL : cpu_workers(backend), bytes, COPY_GRAIN_BYTES, fill_range,
              &(Fill){to, from});
  return true;
}

static bool zero(Backend *backend, void *memory, int64_t bytes, Error *error) {
  return copy(backend, NULL, memory, NULL, bytes, error);
}

static const BackendOps OPS = {
    .destroy = destroy,
    .enter = enter,
    .allocate = allocate,
    .release = release,
    .allocate_pinned = allocate,
    .release_pinned = release_pinned,
    .open_stream = open_stream,
    .close_stream = close_stream,
    .follow = follow,
    .wait = wait_for,
    .copy = copy,
    .zero = zero,
    .remap = cpu_remap,
    .plan_fft = cpu_plan_fft,
    .destroy_plan = cpu_destroy_plan,
    .run_fft = cpu_run_fft,
};

Backend *cpu_backend_open(Workers *workers, bool discrete, Error *error) {
  CpuBackend *cpu = allocate_zeroed(sizeof *cpu, error);
  if (!cpu) return NULL;
  int threads = workers_threads(workers);
  cpu->workers = discrete ? NULL : workers;  // there the workers are busy staging
  cpu->base = (Backend){.ops = &OPS,
                        .memory_bytes = (int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE),
                        .discrete = discrete};
  (void)snprintf(cpu->base.name, sizeof cpu->base.name, "CPU (%d thread%s%s)", threads,
                 threads == 1 ? "" : "s", discrete ? ", staged" : "");
  return &cpu->base;
}
