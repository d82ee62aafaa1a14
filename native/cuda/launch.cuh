// How kernels are launched and how they walk their elements.
#pragma once

#include "cuda/arithmetic.cuh"
#include "cuda/gpu.h"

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

// Rows cut into segments, each the work of up to a warp, whose threads take its columns in turn.
struct RowSplit {
  int64_t rows, length, segments;
  int lanes, width;

  __host__ __device__ int64_t threads() const {
    return rows * segments * lanes;
  }
};

inline RowSplit split_rows(int64_t rows, int64_t length, int lanes, int per_thread) {
  int width = lanes * per_thread;
  return {rows, length, divide_up(length, width), lanes, width};
}

struct Segment {
  int64_t row, first, end;
  int lane;
};

template <typename Body>
__device__ void for_each_segment(const RowSplit &split, Body body) {
  FOR_EACH_ELEMENT(thread, split.threads()) {
    int64_t row = thread >> (__ffs(split.lanes) - 1);
    int64_t first = take_digit(&row, split.segments) * split.width;
    body(Segment{row, first, min64(first + split.width, split.length),
                 (int)thread & (split.lanes - 1)});
  }
}
