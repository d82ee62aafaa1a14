// A device: one in-order queue and all that is made on it.
//
// Closing frees the resources; the struct itself lasts until its last reference is dropped. A
// handle whose owner is still reachable therefore never dangles, and a call that loses a race with
// close() finds the closed flag.
#pragma once

#include "os/list.h"
#include "os/thread.h"
#include "runtime/memory/footprint.h"
#include "runtime/memory/pool.h"
#include "runtime/plan_cache.h"
#include "runtime/recording/tape.h"
#include "runtime/transfer/staging.h"

#define SIDE_QUEUES 32

typedef struct {
  Mutex lock;
  Backend *backend;
  Pool pool;
  Staging staging;
  List plans;  // that the call in progress holds
} Queue;

// Something whose last reference is gone. It is freed by the next holder of the device's lock, so
// that a cleaner never waits for a call, which may in turn be waiting for the cleaner.
typedef struct Orphan {
  struct Orphan *next;
  void *owner;
  void (*free_locked)(void *owner);
} Orphan;

// How the formulas' random streams stand since the device was last seeded.
typedef struct {
  uint64_t seed, count;  // of seedings
  uint64_t next_number;  // all below it have been given out
  Set taken;             // so have these, each plus 1
} Seeding;

typedef struct {
  atomic_int references;
  atomic_bool closed;
  Abilities abilities;  // its back end's, which outlast it here
  Workers *workers;
  PlanCache plans;
  Queue queue;
  Mutex turnstile;
  Seeding seeding;
  Tapes tapes;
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
