#include "runtime/device.h"

#include <stdlib.h>

#include "os/memory.h"

#define DEFAULT_MAX_PLANS 128
// The plan cache and the idle pool may each take this fraction of the device's memory.
#define DEFAULT_MEMORY_FRACTION 4
#define SIDE_QUEUE_IDLE_BYTES (4 * MIB)
// A guess at what an open device holds in threads, streams and plans.
#define NOMINAL_DEVICE_BYTES (16 * MIB)

static void open_queue(Queue *queue, Backend *backend, Workers *workers, int64_t max_idle_bytes) {
  mutex_init(&queue->lock);
  queue->backend = backend;
  pool_init(&queue->pool, backend, max_idle_bytes);
  staging_init(&queue->staging, backend, workers);
}

static void destroy_backend(Backend *backend) {
  if (backend) backend->ops->destroy(backend);
}

Device *device_open(Workers *workers, Backend *backend, Backend *side_backend, Error *error) {
  Device *device = error->status == STATUS_OK ? allocate_zeroed(sizeof *device, error) : NULL;
  if (!device) {
    destroy_backend(side_backend);
    destroy_backend(backend);
    workers_destroy(workers);
    return NULL;
  }
  int64_t share = backend->memory_bytes / DEFAULT_MEMORY_FRACTION;
  footprint_add(&object_footprint, sizeof *device);
  footprint_add(&device_footprint, NOMINAL_DEVICE_BYTES);
  device->references = 1;
  device->abilities = backend->abilities;
  device->workers = workers;
  device->collect_above_bytes = share;
  device->side_backend = side_backend;
  mutex_init(&device->turnstile);
  plan_cache_init(&device->plans, DEFAULT_MAX_PLANS, share);
  open_queue(&device->queue, backend, workers, share);
  for (int i = 0; i < SIDE_QUEUES; i++) {
    open_queue(&device->side_queues[i], side_backend, NULL, SIDE_QUEUE_IDLE_BYTES);
  }
  return device;
}

void device_close(Device *device) {
  device->closed = true;  // before the lock, so that busy threads cannot starve us
  mutex_lock(&device->queue.lock);
  Backend *backend = device->queue.backend;
  if (backend) {
    for (int i = 0; i < SIDE_QUEUES; i++) {
      mutex_lock(&device->side_queues[i].lock);
      pool_destroy(&device->side_queues[i].pool);
      free(device->side_queues[i].plans.items);
      mutex_unlock(&device->side_queues[i].lock);
    }
    Error ignored = {0};  // a failed device must still give back what it can
    const BackendOps *ops = backend->ops;
    ThreadState saved;
    bool entered = ops->enter(backend->context, &saved, &ignored);
    if (entered) ops->wait(backend, NULL, &ignored);
    tapes_close_all(&device->tapes, &device->queue.pool);
    plan_cache_clear(&device->plans);
    staging_destroy(&device->queue.staging);
    pool_destroy(&device->queue.pool);
    free(device->queue.plans.items);
    destroy_backend(device->side_backend);
    destroy_backend(backend);
    if (entered) ops->leave(saved);
    workers_destroy(device->workers);
    footprint_remove(&device_footprint, NOMINAL_DEVICE_BYTES);
    device->queue.backend = NULL;
  }
  device_free_orphans(device);
  mutex_unlock(&device->queue.lock);
}

void device_retain(Device *device) {
  device->references++;
}

void device_release(Device *device) {
  if (atomic_fetch_sub(&device->references, 1) > 1) return;
  device_close(device);
  for (int i = 0; i < SIDE_QUEUES; i++) mutex_destroy(&device->side_queues[i].lock);
  mutex_destroy(&device->queue.lock);
  mutex_destroy(&device->turnstile);
  plan_cache_destroy(&device->plans);
  set_clear(&device->seeding.taken);
  footprint_remove(&object_footprint, sizeof *device);
  free(device);
}

void device_abandon(Device *device, Orphan *orphan) {
  orphan->next = device->orphans;
  while (!atomic_compare_exchange_weak(&device->orphans, &orphan->next, orphan)) continue;
  device_release(device);
}

void device_free_orphans(Device *device) {
  while (device->orphans) {  // a recording may orphan its arrays
    for (Orphan *orphan = atomic_exchange(&device->orphans, NULL), *next; orphan; orphan = next) {
      next = orphan->next;
      orphan->free_locked(orphan->owner);
    }
  }
}

bool device_check_open(const Device *device, Error *error) {
  return !device->closed || FAIL(error, STATUS_WRONG_STATE, "the device is closed");
}
