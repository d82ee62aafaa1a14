// Looks up points in a table.
#pragma once

#include "ops/interpolation/table.h"

// The order is that of the Java constants.
typedef enum {
  OUTSIDE_DEFAULT,  // throw for host coordinates, fill for device ones
  OUTSIDE_THROW,
  OUTSIDE_CLAMP,
  OUTSIDE_FILL,
} OutsideRule;

typedef struct {
  const TableSpec *spec;
  const Array *table;
  OutsideRule outside;
  double fill;
  bool on_grid;
  Operand *coordinates[MAX_TABLE_RANK];  // one for each axis of the table
  Operand *out;
} Query;

bool interpolate(const Query *query, Error *error);
