// Forward transforms in long double that share no code with the library.
#pragma once

#include <complex.h>

#include "base/shape.h"

typedef long double complex Exact;

// The defining sum.
void reference_sum(const Exact *in, Exact *out, int64_t n);
// In place over every axis, in O(n log n).
void reference_fft(Exact *data, const Shape *shape);
