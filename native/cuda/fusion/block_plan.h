// How a fused kernel shares out its lines among threads and blocks. It needs no GPU, only its
// limits.
#pragma once

#include "cuda/fusion/placement.h"

#define MAX_CORE_PASSES 12

// The constants of kernels/fused/line.cuh.
typedef struct {
  int core, held, width, pitch, pad_shift;
  int passes, radices[MAX_CORE_PASSES];
  int threads, shared_bytes;
  int least_blocks;  // on a multiprocessor, which bounds the registers
  int64_t blocks;
  int bytes_ahead;        // that a thread loads before it needs them
  int bytes_kept;         // the most that a thread keeps for later while a transform runs
  bool is_latency_bound;  // so few threads run that registers are plenty, and only waiting counts
  bool counts_blocks;  // all blocks need a single element that it writes, so the last must store it
} BlockPlan;

// Whether some plan takes these lines, with memory read in whole sectors.
bool lines_fit(const Lines *lines, int shared_bytes);
// The bytes of a dense array that neighbouring threads touch in one piece.
int64_t run_bytes(const BlockPlan *plan, const Lines *lines);
int registers_allowed(const BlockPlan *plan);
// For lines that fit.
BlockPlan plan_blocks(const Fusion *fusion, int shared_bytes);
