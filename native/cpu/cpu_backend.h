// The CPU back end. Its work is done by the time a call returns.
#pragma once

#include "command/backend.h"
#include "os/workers.h"

typedef struct {
  Backend base;
  Workers *workers;  // borrowed; NULL for the caller's thread alone
} CpuBackend;

// With `discrete` set the core treats it as it would a GPU, and it refuses what cuFFT would. That
// lets a machine with no GPU test staging and the splitting of axes.
Backend *cpu_backend_open(Workers *workers, bool discrete, Error *error);

static inline Workers *cpu_workers(Backend *backend) {
  return ((CpuBackend *)backend)->workers;
}
