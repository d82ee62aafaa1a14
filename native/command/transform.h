// What a transform means, whatever commands a back end needs for it.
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
  char *in, *out;
  // Where the data lies from one axis to the next: `out`, or for a real inverse memory of the
  // input's size, which may be the input and is left undefined.
  char *between;
} Transform;
