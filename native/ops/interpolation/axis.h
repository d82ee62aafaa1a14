// The coordinates at which one axis of a table is sampled, as a user gave them.
#pragma once

#include "base/error.h"
#include "base/numbers.h"

typedef struct {
  AxisKind kind;
  int64_t samples;
  const double *numbers;  // first and last; start and period; or the nodes
} AxisSpec;

// At least two samples, finite and strictly monotonic.
bool axis_check(const AxisSpec *axis, Error *error);

// The period, or else the last coordinate less the first.
double axis_span(const AxisSpec *axis);
