#include "ops/fft/filter.h"

#include "runtime/transfer/route.h"

Remap filter_product(const Multiplier *multiplier, DType dtype, const Shape *bins, double scale) {
  int64_t steps[MAX_RANK];
  shape_broadcast_steps(&multiplier->shape, bins, steps);
  Remap product = remap_make(multiplier->dtype, multiplier->data, dtype, NULL);
  product.effect = REMAP_MULTIPLY;
  product.scale = scale;
  for (int axis = 0; axis < bins->rank; axis++)
    remap_add(&product, bins->dims[axis], steps[axis], shape_span(bins, axis + 1, bins->rank));
  return product;
}

bool filter_prepare(Call *call, const FftSpec *spec, const Multiplier *multiplier, double scale,
                    bool real_is_aligned, Filter *filter) {
  DType complex = dtype_complex(multiplier->dtype);
  Shape bins = fft_spectrum_shape(spec);
  filter->product = filter_product(multiplier, complex, &bins, scale);
  filter->spectrum =
      fft_spec_is_real(spec) ? call_scratch(call, shape_size(&bins) * dtype_bytes(complex)) : NULL;
  FftOptions forward = {
      .precision = dtype_real(complex), .scale = 1, .real_is_aligned = real_is_aligned};
  FftOptions inverse = forward;
  inverse.inverse = inverse.may_destroy_input = true;
  return fft_schedule(call, spec, forward, &filter->forward) &&
         fft_schedule(call, spec, inverse, &filter->inverse);
}

bool filter_execute(const Filter *filter, void *in, void *out, Error *error) {
  Remap product = filter->product;
  product.to = filter->spectrum ? filter->spectrum : out;
  return fft_execute(&filter->forward, in, product.to, error) &&
         submit_simplified_remap(filter->forward.backend, &product, error) &&
         fft_execute(&filter->inverse, product.to, out, error);
}

typedef struct {
  const FftSpec *spec;
  Multiplier multiplier;
  int64_t items;
  bool real_is_aligned;
} Request;

static bool prepare(const void *self, Call *call, int64_t items, bool may_destroy_input,
                    void *state) {
  const Request *request = self;
  bool whole = items == request->items;
  FftSpec spec = whole ? *request->spec : fft_with_items(request->spec, items);
  return filter_prepare(call, &spec, &request->multiplier,
                        fft_scale(&spec, false) * fft_scale(&spec, true),
                        whole && request->real_is_aligned, state);
}

static bool execute(const void *state, void *in, void *out, Error *error) {
  return filter_execute(state, in, out, error);
}

bool filter_check_multiplier(const Call *call, const Array *multiplier, const Shape *bins,
                             const Operand *in, const Operand *out) {
  DType precision = operand_precision(in);
  if (!array_check_usable(call, multiplier, "multiplier")) return false;
  if (dtype_real(multiplier->dtype) != precision) {
    return REFUSE(call->error, "multiplier: needed type %s or %s, given %s", dtype_name(precision),
                  dtype_name(dtype_complex(precision)), dtype_name(multiplier->dtype));
  }
  int64_t steps[MAX_RANK];
  if (!shape_broadcast_steps(&multiplier->shape, bins, steps)) {
    return REFUSE(call->error,
                  "multiplier: needed a shape that broadcasts to the spectrum's %s, given %s",
                  shape_text(bins).text, shape_text(&multiplier->shape).text);
  }
  return !out->array || !arrays_overlap(multiplier, out->array) ||
         REFUSE(call->error,
                "%s: needed memory apart from multiplier, given memory that overlaps it",
                out->name);
}

int64_t filter_separable_items(const FftSpec *spec, const Shape *multiplier) {
  int leading = __builtin_ctz(spec->axes) - (spec->shape.rank - multiplier->rank);
  return shape_span(multiplier, 0, leading) == 1 ? fft_leading_items(spec) : 1;
}

bool filter_run(Call *call, const FftSpec *spec, const Array *multiplier, Operand *in,
                Operand *out) {
  DType precision = operand_precision(in);
  DType dtype = fft_spec_is_real(spec) ? precision : dtype_complex(precision);
  Shape bins = fft_spectrum_shape(spec);
  if (!operand_check(call, in, dtype, &spec->shape) ||
      !operand_check(call, out, dtype, &spec->shape) ||
      !operand_check_overlap(in, out, true, call->error) ||
      !filter_check_multiplier(call, multiplier, &bins, in, out))
    return false;
  Request request = {spec,
                     {multiplier->data, multiplier->dtype, multiplier->shape},
                     filter_separable_items(spec, &multiplier->shape),
                     operand_is_aligned(in) && operand_is_aligned(out)};
  Filter prepared[2];
  Operation operation = {.items = request.items,
                         .works_in_place = true,
                         .self = &request,
                         .prepare = prepare,
                         .execute = execute,
                         .prepared = {&prepared[0], &prepared[1]}};
  return route_run(call, &operation, in, out);
}
