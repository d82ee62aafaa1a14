#include "runtime/plan_cache.h"

#include <stdlib.h>
#include <string.h>

#include "formula/program.h"
#include "os/memory.h"

static int compare_passes(const FftPass *a, const FftPass *b) {
  if (a->kind != b->kind) return COMPARE(a->kind, b->kind);
  if (a->precision != b->precision) return COMPARE(a->precision, b->precision);
  if (a->rank != b->rank) return COMPARE(a->rank, b->rank);
  if (a->outer != b->outer) return COMPARE(a->outer, b->outer);
  if (a->inner != b->inner) return COMPARE(a->inner, b->inner);
  return memcmp(a->lengths, b->lengths, (size_t)a->rank * sizeof(int64_t));
}

// A program or a fusion, as the bytes by which it is compared.
static const void *code_of(const PlanKey *key, size_t *size) {
  *size = key->program ? program_bytes(key->program) : key->fusion ? fusion_bytes(key->fusion) : 0;
  return key->program ? (const void *)key->program : key->fusion;
}

static int compare_plans(const void *first, const void *second) {
  const Plan *a = first;
  const Plan *b = second;
  if (a->backend != b->backend) return compare_addresses(a->backend, b->backend);
  size_t a_size = 0;
  size_t b_size = 0;
  const void *a_code = code_of(&a->key, &a_size);
  const void *b_code = code_of(&b->key, &b_size);
  if (a_size != b_size) return COMPARE(a_size, b_size);
  if (!a->key.fusion != !b->key.fusion) return a->key.fusion ? 1 : -1;
  return a_code && b_code ? memcmp(a_code, b_code, a_size)
                          : compare_passes(&a->key.pass, &b->key.pass);
}

// The code's copy lies behind the plan, in the same allocation.
static Plan *make_plan(Backend *backend, const PlanKey *key, Error *error) {
  size_t size = 0;
  const void *code = code_of(key, &size);
  Plan *plan = allocate_zeroed(sizeof *plan + size, error);
  if (!plan) return NULL;
  *plan = (Plan){.backend = backend, .key = *key, .references = 1};
  if (code) code = memcpy(plan + 1, code, size);
  const BackendOps *ops = backend->ops;
  if (key->program  ? ops->plan_formula(backend, plan->key.program = code, &plan->made, error)
      : key->fusion ? ops->plan_fusion(backend, plan->key.fusion = code, &plan->made, error)
                    : ops->plan_fft(backend, &key->pass, &plan->made, error))
    return plan;
  free(plan);
  return NULL;
}

// cuFFT does not report its tables, which grow with the work area, so that counts too.
static int64_t plan_bytes(const Plan *plan) {
  return plan->made.table_bytes + plan->made.work_bytes;
}

static Plan *reuse(PlanCache *cache, Backend *backend, const PlanKey *key) {
  const Plan wanted = {.backend = backend, .key = *key};
  Plan *plan = TAILQ_FIRST(&cache->plans);
  if (!plan || compare_plans(plan, &wanted) != 0) {
    plan = set_find(&cache->by_key, &wanted);
    if (!plan) return NULL;
    TAILQ_REMOVE(&cache->plans, plan, link);
    TAILQ_INSERT_HEAD(&cache->plans, plan, link);
  }
  plan->references++;
  return plan;
}

// Destroying a plan may wait for the GPU, so it happens after the lock is dropped.
static void evict_and_unlock(PlanCache *cache, int64_t max_plans) {
  PlanCacheStats *stats = &cache->stats;
  PlanList evicted = TAILQ_HEAD_INITIALIZER(evicted);
  while (stats->plans > max_plans || stats->bytes > stats->max_bytes) {
    Plan *oldest = TAILQ_LAST(&cache->plans, PlanList);
    TAILQ_REMOVE(&cache->plans, oldest, link);
    set_remove(&cache->by_key, oldest);
    TAILQ_INSERT_HEAD(&evicted, oldest, link);
    stats->plans--;
    stats->bytes -= plan_bytes(oldest);
  }
  mutex_unlock(&cache->lock);
  for (Plan *plan = TAILQ_FIRST(&evicted), *next; plan; plan = next) {
    next = TAILQ_NEXT(plan, link);
    plan_release(plan);
  }
}

void plan_cache_init(PlanCache *cache, int64_t max_plans, int64_t max_bytes) {
  mutex_init_spinning(&cache->lock);
  TAILQ_INIT(&cache->plans);
  cache->by_key = (Set){.compare = compare_plans};
  cache->stats = (PlanCacheStats){.max_plans = max_plans, .max_bytes = max_bytes};
}

void plan_cache_destroy(PlanCache *cache) {
  mutex_destroy(&cache->lock);
}

Plan *plan_cache_acquire(PlanCache *cache, Backend *backend, const PlanKey *key, Error *error) {
  mutex_lock(&cache->lock);
  Plan *cached = reuse(cache, backend, key);
  mutex_unlock(&cache->lock);
  if (cached) return cached;

  Plan *plan = make_plan(backend, key, error);
  if (!plan) return NULL;

  mutex_lock(&cache->lock);
  cache->stats.plans_made++;
  cached = reuse(cache, backend, key);  // another thread may have been quicker
  Error ignored = {0};                  // a plan that cannot be cached still serves this call
  if (!cached && plan_bytes(plan) <= cache->stats.max_bytes &&
      set_add(&cache->by_key, plan, &ignored)) {
    plan->references++;
    TAILQ_INSERT_HEAD(&cache->plans, plan, link);
    cache->stats.plans++;
    cache->stats.bytes += plan_bytes(plan);
  }
  evict_and_unlock(cache, cache->stats.max_plans);
  if (!cached) return plan;
  plan_release(plan);
  return cached;
}

void plan_release(Plan *plan) {
  if (atomic_fetch_sub(&plan->references, 1) > 1) return;
  plan->made.destroy(plan->backend, plan->made.handle);
  free(plan);
}

void plan_cache_clear(PlanCache *cache) {
  mutex_lock(&cache->lock);
  evict_and_unlock(cache, 0);
}

void plan_cache_set_limits(PlanCache *cache, int64_t max_plans, int64_t max_bytes) {
  mutex_lock(&cache->lock);
  cache->stats.max_plans = max_plans;
  cache->stats.max_bytes = max_bytes;
  evict_and_unlock(cache, max_plans);
}

PlanCacheStats plan_cache_stats(PlanCache *cache) {
  mutex_lock(&cache->lock);
  PlanCacheStats stats = cache->stats;
  mutex_unlock(&cache->lock);
  return stats;
}
