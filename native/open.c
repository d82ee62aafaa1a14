#include "open.h"

#include "cpu/cpu_backend.h"
#include "cuda/cuda_backend.h"

Device *open_device(DeviceKind kind, int ordinal, int threads, Error *error) {
  Workers *workers = workers_create(threads, error);
  Backend *backend =
      kind == OPEN_CPU ? cpu_backend_open(workers, error) : cuda_backend_open(ordinal, error);
  Backend *side = kind == OPEN_GPU ? NULL : cpu_backend_open(NULL, error);
  return device_open(workers, backend, side, error);
}

Device *open_device_on(Backend *backend, int threads, Error *error) {
  return device_open(workers_create(threads, error), backend, NULL, error);
}
