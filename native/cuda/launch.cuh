// How kernels are launched and how they walk their elements.
#pragma once

#include "cuda/gpu.h"

constexpr int BLOCK_THREADS = 256;

// Kernels loop, so the grid need only fill the GPU.
inline unsigned grid_blocks(const Backend *backend, int64_t wanted) {
  return (unsigned)clamp64(wanted, 1, ((const Gpu *)backend)->multiprocessors * 256);
}

template <typename... Parameters, typename... Arguments>
bool launch_blocks(Backend *backend, int64_t blocks, dim3 threads, Error *error,
                   void (*kernel)(Parameters...), Arguments... arguments) {
  cudaLaunchConfig_t config = {};
  config.gridDim = grid_blocks(backend, blocks);
  config.blockDim = threads;
  config.stream = gpu_queue(backend);
  return gpu_check(cudaLaunchKernelEx(&config, kernel, arguments...), "launching a kernel", error);
}

// One thread for each of `count` elements.
template <typename... Parameters, typename... Arguments>
bool launch(Backend *backend, int64_t count, Error *error, void (*kernel)(Parameters...),
            Arguments... arguments) {
  return launch_blocks(backend, divide_up(count, BLOCK_THREADS), BLOCK_THREADS, error, kernel,
                       arguments...);
}

#define FOR_EACH_ELEMENT(i, count)                                              \
  for (int64_t i = (int64_t)blockIdx.x * blockDim.x + threadIdx.x; i < (count); \
       i += (int64_t)gridDim.x * blockDim.x)

// 32-bit division is several times as fast, and nearly always enough.
__device__ inline int64_t quotient(int64_t a, int64_t b) {
  return (a | b) >> 32 ? a / b : (uint32_t)a / (uint32_t)b;
}
