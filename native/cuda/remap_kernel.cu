#include "cuda/launch.cuh"

#include "core/element.h"

static __global__ void remap_elements(const __grid_constant__ Remap remap, int64_t count,
                                      const void *from, void *to) {
  const RemapAxis &along = remap.axes[remap.rank - 1];
  FOR_EACH_ELEMENT(i, count) {
    int64_t row = quotient(i, along.length);
    int64_t column = i - row * along.length;
    RemapOffsets start = remap_row(&remap, row);
    element_store(to, remap.to_type, start.to + column * along.to_step,
                  element_load(from, remap.from_type, start.from + column * along.from_step));
  }
}

bool gpu_remap(Backend *backend, const Remap *remap, const void *from, void *to, Error *error) {
  int64_t count = remap_size(remap);
  return launch(backend, count, error, remap_elements, *remap, count, from, to);
}

cudaError_t gpu_probe_kernels(void) {
  cudaFuncAttributes attributes;
  return cudaFuncGetAttributes(&attributes, remap_elements);
}
