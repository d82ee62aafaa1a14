#include <string.h>

#include "core/element.h"
#include "cpu/cpu_backend.h"

#define GRAIN 16384

typedef struct {
  const Remap *remap;
  const char *from;
  char *to;
} RemapJob;

static inline __attribute__((always_inline)) void move_run(RemapAxis along, DType from_type,
                                                           const char *from, DType to_type,
                                                           char *to, int64_t count) {
  for (int64_t i = 0; i < count; i++) {
    element_store(to, to_type, i * along.to_step,
                  element_load(from, from_type, i * along.from_step));
  }
}

static void copy_run(const Remap *remap, const char *from, char *to, int64_t count) {
  RemapAxis along = remap->axes[remap->rank - 1];
  DType dtype = remap->from_type;
  if (dtype != remap->to_type) {
    move_run(along, dtype, from, remap->to_type, to, count);
  } else if (along.from_step == 1 && along.to_step == 1) {
    memcpy(to, from, (size_t)(count * dtype_bytes(dtype)));
  } else if (dtype == COMPLEX128) {
    move_run(along, COMPLEX128, from, COMPLEX128, to, count);
  } else {
    move_run(along, dtype, from, dtype, to, count);
  }
}

static void remap_range(const void *context, int thread, int64_t begin, int64_t end) {
  const RemapJob *job = context;
  const Remap *remap = job->remap;
  RemapAxis along = remap->axes[remap->rank - 1];
  for (int64_t row = begin / along.length; row * along.length < end; row++) {
    int64_t first = max64(begin - row * along.length, 0);
    RemapOffsets start = remap_row(remap, row);
    copy_run(remap,
             job->from + (start.from + first * along.from_step) * dtype_bytes(remap->from_type),
             job->to + (start.to + first * along.to_step) * dtype_bytes(remap->to_type),
             min64(end - row * along.length, along.length) - first);
  }
}

bool cpu_remap(Backend *backend, const Remap *remap, const void *from, void *to, Error *error) {
  workers_for(cpu_workers(backend), remap_size(remap), GRAIN, remap_range,
              &(RemapJob){remap, from, to});
  return true;
}
