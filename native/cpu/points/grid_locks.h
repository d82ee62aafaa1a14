// Lets threads add their tiles to one grid. Each lock stands for many slices of it.
#pragma once

#include <stdatomic.h>

#include "os/thread.h"

#define GRID_LOCKS 61

typedef struct {
  _Alignas(64) atomic_bool taken;
} GridLock;

typedef struct {
  GridLock of_slice[GRID_LOCKS];
} GridLocks;

// Gives up one lock for another. Either may be NULL.
static inline GridLock *trade_lock(GridLock *held, GridLock *wanted) {
  if (held == wanted) return held;
  if (held) atomic_store_explicit(&held->taken, false, memory_order_release);
  for (unsigned spins = 1;
       wanted && atomic_exchange_explicit(&wanted->taken, true, memory_order_acquire); spins++)
    thread_relax(spins);
  return wanted;
}
