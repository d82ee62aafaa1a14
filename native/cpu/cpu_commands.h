// The CPU back end's commands.
#pragma once

#include "command/backend.h"
#include "os/workers.h"

// A thread is woken for no fewer elements, or multiply-adds, than this.
#define GRAIN 16384

bool cpu_plan_fft(Backend *backend, const FftPass *pass, BackendPlan *made, Error *error);
bool cpu_plan_formula(Backend *backend, const Program *program, BackendPlan *made, Error *error);

// Defines a command that calls `element(job, i)` for each i below `count`, which may use `job`.
#define DEFINE_ELEMENTWISE(Type, name, element, count, grain)                             \
  static void name##_range(const void *context, int thread, int64_t begin, int64_t end) { \
    const Type own = *(const Type *)context; /* a private copy cannot alias the output */ \
    for (int64_t i = begin; i < end; i++) element(&own, i);                               \
  }                                                                                       \
  void cpu_##name(Workers *workers, const Type *job) {                                    \
    workers_for(workers, count, grain, name##_range, job);                                \
  }

#define DECLARE_FOR_CPU(KIND, Type, name) void cpu_##name(Workers *workers, const Type *job);
CPU_COMMANDS(DECLARE_FOR_CPU)
