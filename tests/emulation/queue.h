// Work runs as soon as it is queued, unless its stream is being captured.
#pragma once

#include <cuda.h>

#include <functional>
#include <vector>

using Work = std::function<CUresult()>;

struct CUgraph_st {
  std::vector<Work> nodes;
};

struct CUstream_st {
  CUgraph capture;
};

inline CUresult enqueue(CUstream stream, Work work) {
  if (stream <= CU_STREAM_PER_THREAD || !stream->capture) return work();
  stream->capture->nodes.push_back(std::move(work));
  return CUDA_SUCCESS;
}

// These keep copies of what they are given.
Work launching(const CUDA_KERNEL_NODE_PARAMS &launch);
Work copying(CUdeviceptr to, CUdeviceptr from, size_t bytes);
Work filling(CUdeviceptr to, int value, size_t bytes);
