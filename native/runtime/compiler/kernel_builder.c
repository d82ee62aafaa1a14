#include "runtime/compiler/kernel_builder.h"

#include <string.h>

int16_t kernel_append(KernelBuilder *builder, Instruction instruction) {
  builder->fusion->instructions[builder->fusion->count] = instruction;
  return (int16_t)builder->fusion->count++;
}

Pair kernel_append_parts(KernelBuilder *builder, Instruction read, DType dtype) {
  Pair value = {kernel_append(builder, read), NO_VALUE};
  read.part = 1;
  if (dtype_is_complex(dtype)) value.im = kernel_append(builder, read);
  return value;
}

uint8_t kernel_indexing(KernelBuilder *builder, const Indexing *indexing) {
  Fusion *fusion = builder->fusion;
  if (!indexing) return 0;
  int number = 0;
  while (number < fusion->indexing_count &&
         memcmp(&fusion->indexings[number], indexing, sizeof *indexing) != 0)
    number++;
  if (number == fusion->indexing_count) fusion->indexings[fusion->indexing_count++] = *indexing;
  return (uint8_t)(number + 1);
}

// Whether it is indexed as the results of a reduction along the lines are.
static bool is_per_line(const Draft *draft, const View *view) {
  if (!view->indexings[0] || !indexing_broadcasts(view->indexings[0])) return false;
  for (const View *own = draft->views; own < draft->views + draft->view_count; own++) {
    if (own->is_written && own->indexings[0] == view->indexings[0]) return true;
  }
  return false;
}

int16_t kernel_parameter(KernelBuilder *builder, const View *view) {
  Fusion *fusion = builder->fusion;
  int16_t number = 0;
  while (number < fusion->parameter_count && !views_are_same(view, &builder->slots[number].view))
    number++;
  if (number < fusion->parameter_count) return number;
  builder->slots[number] = (Slot){*view, {NO_VALUE, NO_VALUE}, 0, NULL};
  builder->run->arguments[number].data = view->data;
  KernelParameter *parameter = &fusion->parameters[fusion->parameter_count++];
  parameter->count = (int32_t)view->count;
  parameter->private_columns = view->private_columns;
  parameter->room = (int32_t)(view->bytes / dtype_bytes(view->dtype));
  parameter->reach = (uint8_t)(is_per_line(builder->draft, view) ? REACH_PER_LINE : view->reach);
  parameter->dtype = (uint8_t)view->dtype;
  parameter->is_aligned_as_complex =
      view->count > 1 && (intptr_t)view->data % dtype_bytes(dtype_complex(view->dtype)) == 0;
  for (int i = 0; i < 2; i++)
    parameter->indexings[i] = kernel_indexing(builder, view->indexings[i]);
  return number;
}

int16_t kernel_mask(KernelBuilder *builder, int16_t value, int64_t elements,
                    const Indexing *frame) {
  if (value == NO_VALUE) return value;
  Instruction mask = kernel_operation(
      OP_MASK, (DType)builder->fusion->instructions[value].precision, value, NO_VALUE);
  mask.digit = (Digit){(int32_t)elements, .frame = kernel_indexing(builder, frame)};
  return kernel_append(builder, mask);
}

static Slot *loaded_slot(KernelBuilder *builder, const View *view) {
  Instruction read = kernel_operation(OP_LOAD, dtype_real(view->dtype), NO_VALUE, NO_VALUE);
  read.number = kernel_parameter(builder, view);
  Slot *slot = &builder->slots[read.number];
  if (slot->value.re == NO_VALUE) slot->value = kernel_append_parts(builder, read, view->dtype);
  if (!slot->writer && view->support.count)
    builder->fusion->parameters[read.number].loaded = view->support;
  return slot;
}

static Pair load_along(KernelBuilder *builder, View dense, const View *moved) {
  const DType precision = dtype_real(dense.dtype);
  dense.support = EVERYWHERE;
  Slot *slot = loaded_slot(builder, &dense);
  if (!slot->shared)
    slot->shared = kernel_append(
        builder, kernel_operation(OP_SHARE, precision, slot->value.re, slot->value.im));
  Instruction read = kernel_operation(OP_RESULT, precision, slot->shared, NO_VALUE);
  read.digit =
      (Digit){(int32_t)dense.count, .frame = kernel_indexing(builder, moved->indexings[0])};
  builder->fusion->instructions[slot->shared].digit.elements = read.digit.elements;
  return kernel_append_parts(builder, read, dense.dtype);
}

Pair kernel_load(KernelBuilder *builder, const View *view) {
  const Draft *draft = builder->draft;
  for (const View *own = draft->views; own < draft->views + draft->view_count; own++) {
    if (own->is_written && reads_along(&draft->lines, own, view))
      return load_along(builder, *own, view);
  }
  const Slot *slot = loaded_slot(builder, view);
  // What a step in a frame has left outside it is arbitrary.
  const Indexing *frame = view->indexings[0];
  if (!frame || frame == builder->step->frame || !indexing_has_outside(frame) ||
      !indexing_is_frame(frame))
    return slot->value;
  const int16_t re = kernel_mask(builder, slot->value.re, view->count, frame);
  return (Pair){re, kernel_mask(builder, slot->value.im, view->count, frame)};
}

int16_t kernel_scalar(KernelBuilder *builder, const double *value) {
  const View view = {(const char *)value, .dtype = FLOAT64, .reach = REACH_SCALAR};
  builder->run->arguments[kernel_parameter(builder, &view)].value = *value;
  return kernel_load(builder, &view).re;
}

void kernel_store(KernelBuilder *builder, const View *view, Pair value) {
  Slot *slot = &builder->slots[kernel_parameter(builder, view)];
  int16_t *parts[] = {&value.re, &value.im};
  for (int i = 0; i < dtype_parts(view->dtype) && dtype_real(view->dtype) == FLOAT32; i++) {
    if (builder->fusion->instructions[*parts[i]].precision == FLOAT64)
      *parts[i] = kernel_append(builder, kernel_operation(OP_NARROW, FLOAT32, *parts[i], NO_VALUE));
  }
  *slot = (Slot){*view, value, 0, builder->step};
}
