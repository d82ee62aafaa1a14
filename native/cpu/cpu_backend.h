// The CPU back end. Its work is done by the time a call returns.
#pragma once

#include "command/backend.h"
#include "os/workers.h"

typedef struct {
  Backend base;
  Workers *workers;  // borrowed; NULL for the caller's thread alone
} CpuBackend;

Backend *cpu_backend_open(Workers *workers, Error *error);

static inline Workers *cpu_workers(Backend *backend) {
  return ((CpuBackend *)backend)->workers;
}
