#include "cuda/gpu.h"

bool gpu_copy(Backend *backend, const Copy *copy, Error *error) {
  GraphChain *chain = ((Gpu *)backend)->chain;
  CUdeviceptr from = address_of(copy->from);
  CUdeviceptr to = address_of(copy->to);
  size_t bytes = (size_t)copy->bytes;
  if (!chain) return gpu_check(driver.copy(to, from, bytes, gpu_queue(backend)), "copying", error);
  CUDA_MEMCPY3D row = {.srcMemoryType = CU_MEMORYTYPE_UNIFIED,
                       .srcDevice = from,
                       .dstMemoryType = CU_MEMORYTYPE_UNIFIED,
                       .dstDevice = to,
                       .WidthInBytes = bytes,
                       .Height = 1,
                       .Depth = 1};
  return gpu_check(driver.add_copy_node(NEXT_IN_CHAIN(chain), &row, backend->context), "copying",
                   error);
}

bool gpu_fill(Backend *backend, const Fill *fill, Error *error) {
  GraphChain *chain = ((Gpu *)backend)->chain;
  unsigned char byte = (unsigned char)fill->byte;
  CUDA_MEMSET_NODE_PARAMS row = {.dst = address_of(fill->to),
                                 .value = byte,
                                 .elementSize = 1,
                                 .width = (size_t)fill->bytes,
                                 .height = 1};
  return gpu_check(chain ? driver.add_fill_node(NEXT_IN_CHAIN(chain), &row, backend->context)
                         : driver.fill(row.dst, byte, row.width, gpu_queue(backend)),
                   "filling memory", error);
}
