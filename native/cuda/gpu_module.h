// Generated source, compiled and loaded.
#pragma once

#include "cuda/gpu.h"

enum { MODULE_KERNELS = 2 };

// It stands first in a plan's handle, which the plan's `destroy` frees.
typedef struct {
  CUmodule module;
  CUfunction kernels[MODULE_KERNELS];
} GpuModule;

// Takes over `source`, which may be NULL after a failure. A name may be NULL. The handle has
// `handle_bytes`.
bool gpu_plan_module(Backend *backend, char *source, const char *const names[MODULE_KERNELS],
                     size_t handle_bytes, BackendPlan *made, Error *error);
