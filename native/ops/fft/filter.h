// Forward transform, product with a stored spectrum, inverse transform.
#pragma once

#include "ops/fft/fft_schedule.h"
#include "runtime/transfer/operand.h"

typedef struct {
  FftSchedule forward, inverse;
  Remap product;
  void *spectrum;  // real transforms only; a complex one works in its output
} Filter;

typedef struct {
  const void *data;
  DType dtype;
  Shape shape;  // broadcasts to the spectrum's
} Multiplier;

// The transforms are unscaled, and the product is scaled by `scale`.
bool filter_prepare(Call *call, const FftSpec *spec, const Multiplier *multiplier, double scale,
                    bool real_is_aligned, Filter *filter);
// `in` may equal `out`.
bool filter_execute(const Filter *filter, void *in, void *out, Error *error);

bool filter_run(Call *call, const FftSpec *spec, const Array *multiplier, Operand *in,
                Operand *out);
