// The passes of a fused kernel's complex transform.
#pragma once

#include "command/fusion/lines.h"

#define MAX_HELD 16
#define MAX_CORE_PASSES 16
// A length with a larger prime factor goes by a chirp.
#define LARGEST_PRIME 13

// As the constants of kernels/fused/line.cuh.
typedef struct {
  int core, span, held;
  int passes, radices[MAX_CORE_PASSES], downward;
} Radices;

// The elements that the passes go through.
int span_of(const Lines *lines);
// `held` divides the span.
Radices radices_for(const Lines *lines, int held);
// For each transform, with those that leave threads idle counted dearer.
double trips_through_shared(const Radices *plan);
