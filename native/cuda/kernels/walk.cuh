// How kernels are declared and how they walk their elements.
#pragma once

#include "cuda/kernels/arithmetic.cuh"

// The C code finds a kernel by its plain name.
#define KERNEL extern "C" __global__ void
#define FOR_EACH_PRECISION(DEFINE) DEFINE(FLOAT32, float, float2) DEFINE(FLOAT64, double, double2)

#define FOR_EACH_ELEMENT(i, count)                                              \
  for (int64_t i = (int64_t)blockIdx.x * blockDim.x + threadIdx.x; i < (count); \
       i += (int64_t)gridDim.x * blockDim.x)

// The shared memory that the launch asked for.
template <typename T>
__device__ __forceinline__ T *launch_memory() {
  extern __shared__ double2 memory[];
  return (T *)memory;
}

struct Segment {
  int64_t row, first, end;
  int lane;
};

template <typename Body>
__device__ void for_each_segment(const RowSplit &split, Body body) {
  FOR_EACH_ELEMENT(thread, split_threads(&split)) {
    int64_t row = thread >> (__ffs(split.lanes) - 1);
    int64_t first = take_digit(&row, split.segments) * split.width;
    body(Segment{row, first, min64(first + split.width, split.length),
                 (int)thread & (split.lanes - 1)});
  }
}
