// Lengths whose only prime factors are 2, 3, 5 and 7, which both back ends transform fastest.
#pragma once

#include "base/numbers.h"

// The least such length from n on, for n in 1..MAX_ELEMENTS.
int64_t next_fast_size(int64_t n);
// Likewise, but even unless it is 1: an odd real transform costs twice as much.
int64_t next_fast_real_size(int64_t n);

// Whether no prime factor of n exceeds `largest`.
bool is_smooth(int64_t n, int largest);
