// A kernel while steps are added to it: which can join, and which cannot.
#pragma once

#include "runtime/compiler/graph.h"

// All zeros is an empty one.
typedef struct {
  Lines lines;
  int view_count, parameters, instructions, transforms;
  View views[MAX_KERNEL_PARAMETERS];  // is_written says whether any step writes it
} Draft;

typedef enum {
  FIT_NONE,
  FIT_BESIDE,   // it could join, but would save only its launch
  FIT_SHARING,  // some of its data would stay in registers
} Fit;

Fit draft_fit(const Draft *draft, const Graph *graph, const Step *step);
void draft_add(Draft *draft, const Graph *graph, const Step *step);
