#include "runtime/compiler/lower_pass.h"

#include "runtime/compiler/graph/pass_steps.h"

static Pair scaled(KernelBuilder *builder, Pair value, const Transform *transform) {
  if (transform->scale == 1) return value;
  const int16_t factor = kernel_scalar(builder, &transform->scale);
  value.re =
      kernel_append(builder, kernel_operation(OP_MULTIPLY, transform->precision, value.re, factor));
  if (value.im != NO_VALUE)
    value.im = kernel_append(builder,
                             kernel_operation(OP_MULTIPLY, transform->precision, value.im, factor));
  return value;
}

// Of a long real line's spectrum: zero but at the bins that have a mirror image.
static int16_t where_mirrored(KernelBuilder *builder, int16_t value) {
  const Lines *lines = &builder->step->lines;
  const Indexing bins = bins_of(lines, 1, 1, (lines->length * lines->partner - 1) / 2);
  return kernel_mask(builder, value, side_size(lines, SIDE_SIGNAL), &bins);
}

// A long real line's inverse is the real part of a complex one, in which those bins count twice.
static Pair as_complex(KernelBuilder *builder, Pair value) {
  const DType precision = builder->step->lines.precision;
  if (value.im == NO_VALUE)
    return (Pair){value.re, kernel_append(builder, kernel_operation(OP_CONSTANT, precision,
                                                                    NO_VALUE, NO_VALUE))};
  const int16_t re = where_mirrored(builder, value.re);
  const int16_t im = where_mirrored(builder, value.im);
  value.re = kernel_append(builder, kernel_operation(OP_ADD, precision, value.re, re));
  value.im = kernel_append(builder, kernel_operation(OP_ADD, precision, im, im));
  return value;
}

void lower_pass(KernelBuilder *builder) {
  const Step *step = builder->step;
  const Transform *transform = &step->vertex->node->transform;
  const Pass *pass = &step->vertex->passes[step->pass];
  const View *in = LIST_AT(builder->graph->views, View, step->first_view);
  const View *out = in + 1;
  const bool inverse = transform->inverse != (transform->trig_type == 3);
  // The scale comes where the plain commands have it, so that both overflow for the same data.
  const bool is_type_3 = inverse && step->lines.family == FAMILY_TRIG_2_3;
  const bool is_real_inverse = inverse && transform->halved != NOT_HALVED;
  const bool scales_input = is_type_3 || is_real_inverse;
  const bool scales = is_type_3 || transform->trig_type == 1 ? step->pass == 0
                      : is_real_inverse                      ? pass->halves && !pass->follows_twist
                                        : step->pass == step->vertex->pass_count - 1;
  Pair value = kernel_load(builder, in);
  if (scales && scales_input) value = scaled(builder, value, transform);
  if (pass->halves && pass->twists) value = as_complex(builder, value);
  Instruction call = kernel_operation(OP_TRANSFORM, transform->precision, value.re, value.im);
  call.part = (uint8_t)(inverse * TRANSFORM_INVERSE + transform->sine * TRANSFORM_SINE +
                        pass->twists * TRANSFORM_TWISTS);
  call.constant = transform->ortho ? sqrt(2) : 1;
  value = kernel_append_parts(
      builder,
      kernel_operation(OP_RESULT, transform->precision, kernel_append(builder, call), NO_VALUE),
      out->dtype);
  if (pass->halves && pass->follows_twist) value.im = where_mirrored(builder, value.im);
  if (step->end_view - step->first_view > 2)
    builder->slots[kernel_parameter(builder, in)].writer = NULL;
  kernel_store(builder, out, scales && !scales_input ? scaled(builder, value, transform) : value);
}
