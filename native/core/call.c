#include "core/call.h"

static bool begin_locked(Call *call, Device *device, Queue *queue, Error *error) {
  call->device = device;
  call->queue = queue;
  call->backend = queue->backend;
  call->error = error;
  call->scratch = NULL;
  call->plan_count = 0;
  if (device_check_open(device, error) && call->backend->ops->enter(call->backend, error)) {
    return true;
  }
  pthread_mutex_unlock(&queue->lock);
  return false;
}

bool call_begin(Call *call, Device *device, Error *error) {
  pthread_mutex_lock(&device->queue.lock);
  return begin_locked(call, device, &device->queue, error);
}

bool call_begin_aside(Call *call, Device *device, Error *error) {
  // A thread tends to get the same queue each time, whose scratch is then in its cache.
  uint64_t home = ((uint64_t)(uintptr_t)pthread_self() * 0x9E3779B97F4A7C15U) >> 40;
  for (uint64_t i = 0; i < SIDE_QUEUES; i++) {
    Queue *queue = &device->side_queues[(home + i) % SIDE_QUEUES];
    if (pthread_mutex_trylock(&queue->lock) == 0) return begin_locked(call, device, queue, error);
  }
  Queue *queue = &device->side_queues[home % SIDE_QUEUES];
  pthread_mutex_lock(&queue->lock);
  return begin_locked(call, device, queue, error);
}

bool call_end(Call *call) {
  for (int i = 0; i < call->plan_count; i++) plan_release(call->plans[i]);
  for (Block *block = call->scratch, *next; block; block = next) {
    next = block->next_of_owner;
    pool_give(&call->queue->pool, block);
  }
  pthread_mutex_unlock(&call->queue->lock);
  return call->error->status == STATUS_OK;
}

// Says whether the step that just failed deserves a second try.
static bool make_room(Call *call) {
  if (call->error->status != STATUS_OUT_OF_MEMORY) return false;
  error_clear(call->error);
  plan_cache_clear(&call->device->plans);
  pool_trim(&call->queue->pool, 0);
  return true;
}

Block *call_allocate(Call *call, int64_t bytes) {
  if (call->error->status != STATUS_OK) return NULL;
  Block *block = pool_take(&call->queue->pool, bytes, call->error);
  if (!block && make_room(call)) block = pool_take(&call->queue->pool, bytes, call->error);
  return block;
}

void *call_scratch(Call *call, int64_t bytes) {
  Block *block = call_allocate(call, bytes);
  if (!block) return NULL;
  block->next_of_owner = call->scratch;
  call->scratch = block;
  return block->memory;
}

const Plan *call_plan(Call *call, const FftPass *pass) {
  if (call->error->status != STATUS_OK) return NULL;
  PlanCache *cache = &call->device->plans;
  Plan *plan = plan_cache_acquire(cache, call->backend, pass, call->error);
  if (!plan && make_room(call)) plan = plan_cache_acquire(cache, call->backend, pass, call->error);
  if (plan) call->plans[call->plan_count++] = plan;
  return plan;
}
