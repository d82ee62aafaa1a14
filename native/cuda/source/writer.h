// Writes instructions as CUDA source. They hold only operations and numbers, so no text of the
// user's can reach the compiler.
#pragma once

#include "base/text.h"
#include "formula/instruction.h"

// Instruction i defines `vi`. The kernel around it defines the type `Place`.
typedef struct Writer {
  Text text;
  const Instruction *instructions;
  int32_t count;
  // What only the kernel knows: the value of anything but arithmetic. For an instruction that has
  // no value, it opens the call that takes the arguments.
  void (*write_operand)(struct Writer *writer, const Instruction *instruction);
  const void *kernel;
  bool is_held[MAX_INSTRUCTIONS];  // its value is `vi[slot]`, which is declared already
  bool is_chosen[MAX_INSTRUCTIONS];
} Writer;

#define WRITE(...) text_add(&writer->text, __VA_ARGS__)

static inline const char *cuda_type(DType dtype) {
  static const char *const names[] = {"float", "double", "float2", "double2"};
  return names[dtype];
}

static inline const char *part_name(DType dtype, int part) {
  return !dtype_is_complex(dtype) ? "" : part ? ".y" : ".x";
}

void write_constant(Writer *writer, double value);
// With commas between them.
void write_arguments(Writer *writer, const Instruction *instruction);
// A statement for each instruction that is chosen.
void write_chosen(Writer *writer);
