#include "ops/fft/fft_spec.h"

#include <math.h>

bool fft_spec_make(FftSpec *spec, const Shape *shape, bool real, Error *error) {
  if (shape->rank == 0) return REFUSE(error, "shape: needed 1 to %d axes, given 0", MAX_RANK);
  *spec = (FftSpec){*shape, (1U << shape->rank) - 1, real ? shape->rank - 1 : NOT_HALVED,
                    NORM_BACKWARD};
  return true;
}

bool fft_spec_set_axes(FftSpec *spec, int64_t count, const int64_t *axes, Error *error) {
  int last = 0;
  if (!shape_axes(&spec->shape, count, axes, &spec->axes, &last, error)) return false;
  if (fft_spec_is_real(spec)) spec->halved = last;
  return true;
}

Shape fft_spectrum_shape(const FftSpec *spec) {
  Shape shape = spec->shape;
  if (fft_spec_is_real(spec)) shape.dims[spec->halved] = shape.dims[spec->halved] / 2 + 1;
  return shape;
}

double fft_scale(const FftSpec *spec, bool inverse) {
  double points = 1;
  for (int axis = 0; axis < spec->shape.rank; axis++) {
    if (fft_spec_transforms(spec, axis)) points *= (double)spec->shape.dims[axis];
  }
  if (spec->norm == NORM_ORTHO) return 1 / sqrt(points);
  return spec->norm == (inverse ? NORM_BACKWARD : NORM_FORWARD) ? 1 / points : 1;
}

int64_t fft_leading_items(const FftSpec *spec) {
  return shape_span(&spec->shape, 0, __builtin_ctz(spec->axes));
}

FftSpec fft_with_items(const FftSpec *spec, int64_t items) {
  FftSpec part = *spec;
  for (int axis = 0; !fft_spec_transforms(spec, axis); axis++) {
    part.shape.dims[axis] = axis == 0 ? items : 1;
  }
  return part;
}
