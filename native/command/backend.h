// What the core asks of a back end. Work goes onto one in-order queue and may finish later.
#pragma once

#include "base/error.h"
#include "command/command.h"

typedef struct Backend Backend;
typedef struct Program Program;

// A queue for copies that runs beside the main one. NULL names the main queue.
typedef struct Stream Stream;

typedef int ThreadState;

typedef struct {
  void *handle;
  int64_t table_bytes;
  int64_t work_bytes;
  // Any thread may call this, without `enter` and without the queue's lock.
  void (*destroy)(Backend *backend, void *handle);
} BackendPlan;

typedef struct {
  void (*destroy)(Backend *backend);
  // Readies the calling thread for the calls below, until `leave` puts it back as it was. They
  // nest.
  bool (*enter)(void *context, ThreadState *saved, Error *error);
  void (*leave)(ThreadState saved);

  // Optional: fails once the back end needs a restart. Any thread may call it.
  bool (*check_alive)(Error *error);

  void *(*allocate)(Backend *backend, int64_t bytes, Error *error);
  // Waits for queued work that may still use the memory. It needs no `enter`.
  void (*release)(Backend *backend, void *memory);
  // Pinned memory outlives its back end, so freeing it takes only the context, and no `enter`.
  void *(*allocate_pinned)(Backend *backend, int64_t bytes, Error *error);
  void (*release_pinned)(void *context, void *memory);

  Stream *(*open_stream)(Backend *backend, Error *error);
  void (*close_stream)(Backend *backend, Stream *stream);
  // Makes later work on `stream` wait for what is now queued on `leader`.
  bool (*follow)(Backend *backend, Stream *stream, Stream *leader, Error *error);
  bool (*wait)(Backend *backend, Stream *stream, Error *error);
  // Between device and pinned memory.
  bool (*copy)(Backend *backend, Stream *stream, void *to, const void *from, int64_t bytes,
               Error *error);

  bool (*run)(Backend *backend, const Command *command, Error *error);

  bool (*plan_fft)(Backend *backend, const FftPass *pass, BackendPlan *plan, Error *error);
  // The program outlives its plan.
  bool (*plan_formula)(Backend *backend, const Program *program, BackendPlan *plan, Error *error);

  // Optional: commands bundled so that they can be queued at once. NULL with no error means that
  // they must be run one by one.
  void *(*capture)(Backend *backend, const Command *commands, int64_t count, Error *error);
  bool (*replay)(Backend *backend, void *graph, Error *error);
  // As a plan's `destroy`, this needs no `enter`.
  void (*destroy_graph)(Backend *backend, void *graph);
} BackendOps;

struct Backend {
  const BackendOps *ops;
  char name[288];
  void *context;  // lasts as long as the process
  int64_t memory_bytes;
  // A larger batch of transforms is split. A single transform may still be larger.
  int64_t max_pass_elements;
  // A discrete device has memory of its own, and cuFFT's limits: a pass has outer = 1 or
  // inner = 1, and real data is aligned like complex data.
  bool discrete;
};

#ifndef __cplusplus
static inline bool backend_run(Backend *backend, const Command *command, Error *error) {
  return backend->ops->run(backend, command, error);
}

// Shorthands for commands on device memory.
bool backend_copy(Backend *backend, void *to, const void *from, int64_t bytes, Error *error);
bool backend_fill(Backend *backend, void *to, int byte, int64_t bytes, Error *error);
bool backend_remap(Backend *backend, const Remap *remap, Error *error);
#endif
