// A fused kernel while steps are added to it. Each dense region stands for the nodes that hold its
// latest value, so only its first load and its last store reach memory.
#pragma once

#include "runtime/compiler/step.h"

typedef struct {
  int16_t re, im;  // im is NO_VALUE in a real one
} Pair;

typedef struct {
  Region region;  // is_written says whether any step wrote it
  Pair value;
  bool is_owed;  // memory does not have the value, and someone may want it
} Slot;

typedef struct {
  Fusion *fusion;  // with room for all nodes
  FusedArgument arguments[MAX_FUSED_WORDS];
  Slot slots[MAX_FUSED_WORDS];
} Draft;

void draft_start(Draft *draft, const Step *first);
bool draft_admits(const Draft *draft, const Step *step);

// `node` has its operation, precision and own fields. Its side is that of its arguments unless it
// names one.
int16_t draft_add(Draft *draft, FusedNode node, int a, int b, int c);
int16_t draft_scalar(Draft *draft, double value);
Side draft_side(const Draft *draft, int64_t size);
// `offset` is for a region that is not dense, and NO_VALUE stands for 0.
Pair draft_load(Draft *draft, Region region, int offset);
void draft_store(Draft *draft, Region region, Pair value);
// Nothing needs what this region holds now.
void draft_discard(Draft *draft, Region region);
