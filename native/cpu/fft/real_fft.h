// Transforms between contiguous real rows and their half spectra.
//
// An even row is read as half as many complex numbers, whose transform is then untangled. An odd
// row is widened to complex.
#pragma once

#include "cpu/fft/axis_fft.h"

typedef struct {
  int64_t rows, length;
  DType precision;
  bool inverse;
  ScratchSize scratch;
  AxisFft complex;
  const void *factors;  // even lengths
} RealFft;

bool real_fft_make(Tables *tables, int64_t rows, int64_t length, bool inverse, RealFft *fft);
// Leaves `from` as it is.
void real_fft_run(const RealFft *fft, Team team, const char *from, char *to, double scale);
