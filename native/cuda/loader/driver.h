// NVIDIA's driver. It says precisely why a GPU is of no use, where the runtime has one code for
// many causes, and it loads and launches kernels in the same way under every CUDA version.
#pragma once

#include <cuda.h>
#include <stdint.h>

#include "base/error.h"

typedef struct {
  const char *path;
  int cuda_version;  // 1000 * major + 10 * minor
  __typeof__(cuDevicePrimaryCtxRetain) *retain_context;
  __typeof__(cuCtxPushCurrent) *push_context;
  __typeof__(cuCtxPopCurrent) *pop_context;
  __typeof__(cuThreadExchangeStreamCaptureMode) *exchange_capture_mode;
  __typeof__(cuModuleLoadData) *load_module;
  __typeof__(cuModuleUnload) *unload_module;
  __typeof__(cuModuleGetFunction) *find_kernel;
  __typeof__(cuLibraryLoadData) *load_library;
  __typeof__(cuLibraryGetModule) *library_module;
  __typeof__(cuLibraryGetKernel) *library_kernel;
  __typeof__(cuKernelGetFunction) *kernel_function;
  __typeof__(cuFuncSetAttribute) *set_kernel_attribute;
  __typeof__(cuLaunchKernel) *launch;
  __typeof__(cuGraphAddKernelNode) *add_kernel_node;
} Driver;

// Valid once driver_load has succeeded.
extern Driver driver;

typedef struct {
  CUdevice handle;
  char name[256];
  int architecture;  // 10 * major + minor
  int multiprocessors;
  int shared_bytes;       // the most that a block can ask for
  int floats_per_double;  // in operations of equal time
  int64_t memory_bytes;
} GpuFacts;

// Fails unless there is a driver that is new enough for this build.
bool driver_load(Error *error);
// At least 1, or 0 with the error set.
int driver_count_gpus(Error *error);
// Fails unless there is such a GPU and it is new enough.
bool driver_inspect_gpu(int ordinal, GpuFacts *facts, Error *error);
