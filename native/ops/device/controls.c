#include "ops/device/controls.h"

#include <inttypes.h>

#include "runtime/memory/pinned.h"

bool device_synchronize(Call *call) {
  return call->backend->ops->wait(call->backend, NULL, call->error);
}

void *device_allocate_pinned(Call *call, int64_t bytes) {
  void *memory = pinned_allocate(call->backend, bytes, call->error);
  for (long wait = 0; !memory && call_make_room(call, false, &wait);)
    memory = pinned_allocate(call->backend, bytes, call->error);
  return memory;
}

int64_t device_stat(const Call *call, Stat stat) {
  PlanCacheStats plans = plan_cache_stats(&call->device->plans);
  const Pool *pool = &call->queue->pool;
  const int64_t stats[] = {[STAT_PLANS] = plans.plans,
                           [STAT_PLAN_BYTES] = plans.bytes,
                           [STAT_PLANS_MADE] = plans.plans_made,
                           [STAT_MAX_PLANS] = plans.max_plans,
                           [STAT_MAX_PLAN_BYTES] = plans.max_bytes,
                           [STAT_USED_BYTES] = pool->used_bytes,
                           [STAT_IDLE_BYTES] = pool->idle_bytes,
                           [STAT_MAX_IDLE_BYTES] = pool->max_idle_bytes,
                           [STAT_ALLOCATIONS] = pool->allocations,
                           [STAT_STAGING_BYTES] = call->queue->staging.arena_bytes,
                           [STAT_MAX_BYTES] = pool->max_bytes};
  return stats[stat];
}

static bool check_limit(const Call *call, const char *name, int64_t limit) {
  return limit >= 0 || REFUSE(call->error, "%s: needed at least 0, given %" PRId64, name, limit);
}

bool device_limit_plans(Call *call, int64_t max_plans, int64_t max_bytes) {
  if (!check_limit(call, "maxPlans", max_plans) || !check_limit(call, "maxBytes", max_bytes))
    return false;
  plan_cache_set_limits(&call->device->plans, max_plans, max_bytes);
  return true;
}

bool device_limit_idle_memory(Call *call, int64_t max_bytes) {
  if (!check_limit(call, "maxIdleBytes", max_bytes)) return false;
  call->queue->pool.max_idle_bytes = max_bytes;
  pool_trim(&call->queue->pool, max_bytes);
  return true;
}

bool device_limit_memory(Call *call, int64_t max_bytes) {
  if (!check_limit(call, "maxBytes", max_bytes)) return false;
  Pool *pool = &call->queue->pool;
  pool->max_bytes = min64(max_bytes, call->backend->memory_bytes);
  pool_trim(pool, pool_room(pool));
  return true;
}

void device_clear_plans(Call *call) {
  plan_cache_clear(&call->device->plans);
}

void device_trim_memory(Call *call) {
  pool_trim(&call->queue->pool, 0);
}
