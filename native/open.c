#include "open.h"

#include "cpu/cpu_backend.h"
#include "cuda/cuda_backend.h"

Device *open_device(DeviceKind kind, int ordinal, int threads, Error *error) {
  Workers *workers = workers_create(threads, error);
  Backend *backend = kind == OPEN_GPU || kind == OPEN_GPU_WITH_CPU
                         ? cuda_backend_open(ordinal, error)
                         : cpu_backend_open(workers, kind == OPEN_STAGED_CPU, error);
  Backend *side =
      kind == OPEN_CPU || kind == OPEN_GPU_WITH_CPU ? cpu_backend_open(NULL, false, error) : NULL;
  return device_open(workers, backend, side, error);
}
