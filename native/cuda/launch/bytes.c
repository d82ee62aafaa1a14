#include "cuda/gpu.h"

bool gpu_copy(Backend *backend, const Copy *copy, Error *error) {
  GraphChain *chain = ((Gpu *)backend)->chain;
  size_t bytes = (size_t)copy->bytes;
  return gpu_check(
      chain ? cudaGraphAddMemcpyNode1D(NEXT_IN_CHAIN(chain), copy->to, copy->from, bytes,
                                       cudaMemcpyDefault)
            : cudaMemcpyAsync(copy->to, copy->from, bytes, cudaMemcpyDefault, gpu_queue(backend)),
      "copying", error);
}

bool gpu_fill(Backend *backend, const Fill *fill, Error *error) {
  GraphChain *chain = ((Gpu *)backend)->chain;
  size_t bytes = (size_t)fill->bytes;
  struct cudaMemsetParams row = {.dst = fill->to,
                                 .value = (unsigned)fill->byte,
                                 .elementSize = 1,
                                 .width = bytes,
                                 .height = 1};
  return gpu_check(chain ? cudaGraphAddMemsetNode(NEXT_IN_CHAIN(chain), &row)
                         : cudaMemsetAsync(fill->to, fill->byte, bytes, gpu_queue(backend)),
                   "filling memory", error);
}
