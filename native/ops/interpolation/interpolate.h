// Looks up points in a table.
#pragma once

#include "ops/interpolation/table.h"

typedef struct {
  const Interpolator *interpolator;
  OutsideRule outside;
  double fill;
  bool on_grid;
  int64_t coordinate_count;  // as given
  Operand *coordinates[MAX_TABLE_RANK];
  Operand *out;
} Query;

bool interpolate(Call *call, const Query *query);
