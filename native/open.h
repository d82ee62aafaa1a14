// Puts a device together from the core and the back ends.
#pragma once

#include "runtime/device.h"

// The order is that of the Java enum.
typedef enum {
  OPEN_CPU,
  OPEN_GPU,
  OPEN_GPU_WITH_CPU,  // small transforms of host data stay on the CPU
  OPEN_STAGED_CPU,    // for tests: the CPU, treated as a GPU would be
} DeviceKind;

Device *open_device(DeviceKind kind, int ordinal, int threads, Error *error);
