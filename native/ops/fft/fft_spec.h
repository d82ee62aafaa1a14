// What a user's transform means, apart from its data and direction.
#pragma once

#include "command/transform.h"

typedef struct {
  Shape shape;    // of the real side, if there is one
  unsigned axes;  // one bit for each transformed axis
  int halved;     // the axis on which a real transform keeps n/2+1 bins
  Norm norm;
} FftSpec;

// Transforms every axis.
bool fft_spec_make(FftSpec *spec, const Shape *shape, bool real, Error *error);
// As in NumPy, a real transform halves the axis that is listed last.
bool fft_spec_set_axes(FftSpec *spec, int64_t count, const int64_t *axes, Error *error);

static inline bool fft_spec_is_real(const FftSpec *spec) {
  return spec->halved != NOT_HALVED;
}

static inline bool fft_spec_transforms(const FftSpec *spec, int axis) {
  return (spec->axes >> axis) & 1U;
}

Shape fft_spectrum_shape(const FftSpec *spec);
double fft_scale(const FftSpec *spec, bool inverse);

// The number of transforms that lie one after another in memory, and a spec for `items` of them.
int64_t fft_leading_items(const FftSpec *spec);
FftSpec fft_with_items(const FftSpec *spec, int64_t items);
