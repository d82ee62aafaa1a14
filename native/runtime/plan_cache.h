// FFT plans and compiled formulas, least recently used out first. It has a lock of its own because
// small transforms use it from outside the queue. An evicted plan lives on until its last user
// releases it.
#pragma once

#include <stdatomic.h>

#include "base/set.h"
#include "command/backend.h"
#include "os/linked_lists.h"
#include "os/thread.h"

typedef struct {
  const Program *program;
  const Fusion *fusion;
  FftPass pass;  // if both are NULL
} PlanKey;

typedef struct Plan {
  Backend *backend;
  PlanKey key;  // owns its program or fusion
  BackendPlan made;
  TAILQ_ENTRY(Plan) link;
  atomic_int references;
} Plan;

typedef TAILQ_HEAD(PlanList, Plan) PlanList;

typedef struct {
  int64_t plans, bytes, plans_made;
  int64_t max_plans, max_bytes;
} PlanCacheStats;

typedef struct {
  Mutex lock;
  PlanList plans;  // most recently used first
  Set by_key;
  PlanCacheStats stats;
} PlanCache;

void plan_cache_init(PlanCache *cache, int64_t max_plans, int64_t max_bytes);
// The cache must be empty.
void plan_cache_destroy(PlanCache *cache);

Plan *plan_cache_acquire(PlanCache *cache, Backend *backend, const PlanKey *key, Error *error);
void plan_release(Plan *plan);

void plan_cache_clear(PlanCache *cache);
void plan_cache_set_limits(PlanCache *cache, int64_t max_plans, int64_t max_bytes);
PlanCacheStats plan_cache_stats(PlanCache *cache);
