// The CPU back end. Its work is done by the time a call returns.
#pragma once

#include "core/backend.h"
#include "core/workers.h"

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

bool cpu_remap(Backend *backend, const Remap *remap, const void *from, void *to, Error *error);

bool cpu_plan_fft(Backend *backend, const FftPass *pass, BackendPlan *made, Error *error);
void cpu_destroy_plan(Backend *backend, void *handle);
bool cpu_run_fft(Backend *backend, void *handle, const FftRun *run, Error *error);
