// A kernel's threads, as fibres. Each runs as far as it can before the next, so that a missing
// barrier gives wrong numbers. Compiled kernels include this, so it needs no other header.
#pragma once

constexpr unsigned WARP_LANES = 32;
constexpr unsigned MOST_SHARED_BYTES = 227 * 1024;

struct Index3 {
  unsigned x, y, z;
};

struct KernelEntry {
  void (*run)(void *const *arguments);
  const unsigned *argument_sizes;  // they end with 0
};

extern Index3 threadIdx, blockIdx, blockDim, gridDim;

unsigned own_lane();
// Both wait for the threads that have not ended. This one tells whether any of them voted.
bool meet_block(bool vote);
void meet_lanes(unsigned mask);
// A word for each lane of the caller's warp.
unsigned long long *warp_words();

// Runs a whole grid. Returns why it failed, or nullptr.
const char *run_grid(const KernelEntry &kernel, void *const *arguments, unsigned blocks,
                     Index3 shape, unsigned shared_bytes);
