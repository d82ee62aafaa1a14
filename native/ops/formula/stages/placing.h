#pragma once

#include "ops/formula/stages/cutter.h"

// Fills the cutter's drafts.
bool place_sinks(Cutter *cutter);

// The argument of a function of whole arrays that its result may replace, or NULL.
static inline const Value *replaceable_by(const Value *whole) {
  if (whole->op != OP_TRIDIAGONAL)
    return whole->op == OP_FFT || whole->op == OP_IFFT || whole->op == OP_CUMSUM
               ? whole->arguments[0]
               : NULL;
  for (int k = 0; k < 3; k++) {
    if (home_of(whole->arguments[k]) == home_of(whole->arguments[3])) return NULL;
  }
  return whole->arguments[3];
}
