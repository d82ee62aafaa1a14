// A device: one in-order queue and all that is made on it.
//
// Closing frees the resources; the struct itself lasts until its last reference is dropped. A
// handle whose owner is still reachable therefore never dangles, and a call that loses a race with
// close() finds the closed flag.
#pragma once

#include "os/thread.h"
#include "runtime/list.h"
#include "runtime/memory/footprint.h"
#include "runtime/memory/pool.h"
#include "runtime/plan_cache.h"
#include "runtime/transfer/staging.h"

#define SIDE_QUEUES 32

typedef struct {
  Mutex lock;
  Backend *backend;
  Pool pool;
  Staging staging;
  List plans;  // that the call in progress holds
} Queue;

typedef struct Recording Recording;

// Something whose last reference is gone. It is freed by the next holder of the device's lock, so
// that a cleaner never waits for a call, which may in turn be waiting for the cleaner.
typedef struct Orphan {
  struct Orphan *next;
  void *owner;
  void (*free_locked)(void *owner);
} Orphan;

typedef struct {
  atomic_int references;
  atomic_bool closed;
  bool discrete;
  Workers *workers;
  PlanCache plans;
  Queue queue;
  Mutex turnstile;
  uint64_t random_formulas;
  LIST_HEAD(, Recording) recordings, unfinished_recordings;
  atomic_int listing;  // the number of unfinished ones
  _Atomic(Orphan *) orphans;
  int64_t collect_above_bytes;
  const Runtime *runtime;  // recordings need one
  // Small transforms of host data run on these, each on its caller's thread alone.
  Backend *side_backend;
  Queue side_queues[SIDE_QUEUES];
} Device;

// Takes over the workers and both back ends, even on failure. `side_backend` is a single-threaded
// CPU back end, or NULL to keep all work on the main queue.
Device *device_open(Workers *workers, Backend *backend, Backend *side_backend, Error *error);
void device_close(Device *device);
void device_retain(Device *device);
void device_release(Device *device);

// Also drops the reference to the device that the orphan held.
void device_abandon(Device *device, Orphan *orphan);
// With the lock held.
void device_free_orphans(Device *device);

bool device_check_open(const Device *device, Error *error);
bool device_synchronize(Device *device, Error *error);

// The order is that of the Java enum.
typedef struct {
  PlanCacheFigures plans;
  int64_t used_bytes, idle_bytes, max_idle_bytes, allocations, staging_bytes, max_bytes;
} DeviceFigures;

bool device_figures(Device *device, DeviceFigures *figures, Error *error);
bool device_limit_plans(Device *device, int64_t max_plans, int64_t max_bytes, Error *error);
bool device_limit_idle_memory(Device *device, int64_t max_bytes, Error *error);
bool device_limit_memory(Device *device, int64_t max_bytes, Error *error);
bool device_clear_plans(Device *device, Error *error);
bool device_trim_memory(Device *device, Error *error);
