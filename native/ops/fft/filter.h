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

bool filter_check_multiplier(const Call *call, const Array *multiplier, const Shape *bins,
                             const Operand *in, const Operand *out);
// Items can be filtered apart only if they share their multiplier.
int64_t filter_separable_items(const FftSpec *spec, const Shape *multiplier);
// Multiplies a spectrum of this type in place. It still lacks its `to`.
Remap filter_product(const Multiplier *multiplier, DType dtype, const Shape *bins, double scale);

// The transforms are unscaled, and the product is scaled by `scale`.
bool filter_prepare(Call *call, const FftSpec *spec, const Multiplier *multiplier, double scale,
                    bool real_is_aligned, Filter *filter);
// `in` may equal `out`.
bool filter_execute(const Filter *filter, void *in, void *out, Error *error);

bool filter_run(Call *call, const FftSpec *spec, const Array *multiplier, Operand *in,
                Operand *out);
