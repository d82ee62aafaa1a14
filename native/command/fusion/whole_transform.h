// What the commands of one transform add up to, for a compiler that would rather make its own
// passes.
#pragma once

#include "base/shape.h"

#define NOT_HALVED (-1)

typedef struct {
  Shape shape;  // of the real side, if there is one
  unsigned axes;
  int halved;
  DType precision;
  int trig_type;  // 0 for a Fourier transform
  bool inverse, sine, ortho;
  double scale;
  const char *in, *out;
  const char *spare;  // a real inverse may leave anything here; it has the input's size, and may be
                      // the input
} WholeTransform;
