// How a fused kernel shares out its lines among threads and blocks. It needs no GPU, only its
// limits.
#pragma once

#include "cuda/fusion/placement.h"
#include "cuda/fusion/radices.h"

// The constants of kernels/fused/line.cuh.
typedef struct {
  Radices fft;
  int width, pitch, row_pitch, pad_shift;
  int threads, shared_bytes;
  int tallies_from;  // in doubles of shared memory
  int least_blocks;  // on a multiprocessor, which bounds the registers
  int64_t blocks;
  int bytes_ahead;        // that a thread loads before it needs them
  int bytes_kept;         // the most that a thread keeps for later while a transform runs
  bool is_latency_bound;  // so few threads run that registers are plenty, and only waiting counts
  bool admits_next;       // there is room for the next kernel's blocks to wait beside its own
  bool counts_blocks;  // all blocks need a single element that it writes, so the last must store it
} BlockPlan;

static inline bool loads_early(const BlockPlan *plan) {
  return plan->is_latency_bound && plan->threads <= 256 && plan->fft.held <= 8;
}

// Whether some plan takes these lines, with memory read in whole sectors.
bool lines_fit(const Lines *lines, int shared_bytes);
// The bytes of a dense array that neighbouring threads touch in one piece.
int64_t run_bytes(const BlockPlan *plan, const Lines *lines);
int registers_allowed(const BlockPlan *plan);
// For lines that fit.
BlockPlan plan_blocks(const Fusion *fusion, int shared_bytes);

// Additions to a small array go to 2^shift copies of it in shared memory, which take `size`
// doubles.
static inline bool is_tallied(const KernelParameter *parameter) {
  return parameter->binding.tallied && parameter->is_written;
}
int tally_scalars(const KernelParameter *parameter);
int tally_shift(const BlockPlan *plan, const KernelParameter *parameter);
int tally_size(const BlockPlan *plan, const KernelParameter *parameter);
