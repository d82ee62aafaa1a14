// Look-ups for a formula.
#pragma once

#include "command/indexed_access.h"

typedef struct {
  bool stacked;
  int part;
  const double *const *arguments;
  double *out;
} TableCalls;

void cpu_call_table(const Lookup *lookup, const TableCalls *calls, int count);
