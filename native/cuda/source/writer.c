#include "cuda/source/writer.h"

#include <inttypes.h>
#include <string.h>

void write_constant(Writer *writer, double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  WRITE("__longlong_as_double(0x%" PRIx64 "ULL)", bits);
}

static void write_name(Writer *writer, int number) {
  WRITE("v%d%s", number, writer->is_held[number] ? "[slot]" : "");
}

void write_arguments(Writer *writer, const Instruction *instruction) {
  FOR_EACH_ARGUMENT(k, instruction) {
    if (k) WRITE(", ");
    write_name(writer, instruction->arguments[k]);
  }
}

const Instruction *first_of_pair(const Writer *writer, const Instruction *wave) {
  if (!is_paired(wave)) return NULL;
  const Instruction *other = &writer->instructions[wave->arguments[0]];
  while (!is_paired(other) || !writer->is_chosen[other - writer->instructions] ||
         other->arguments[0] != wave->arguments[0] || other->precision != wave->precision)
    other++;
  return other;
}

static void write_call(Writer *writer, const char *name, const Instruction *instruction) {
  const char *type = cuda_type(instruction->precision);
  WRITE(writer->calls_functions && is_long_function((Op)instruction->op) ? "called<%s<%s>, %s>("
                                                                         : "%s<%s>(",
        name, type, type);
  write_arguments(writer, instruction);
  WRITE(")");
}

#define AS_NAME(name, text, count, expression) "op_" #name,

static void write_definition(Writer *writer, const Instruction *instruction) {
  static const char *const operations[] = {FORMULA_OPERATIONS(AS_NAME)};
  int number = (int)(instruction - writer->instructions);
  const char *type = value_type(instruction);
  const Instruction *pair = first_of_pair(writer, instruction);
  if (pair == instruction) {
    WRITE("const Waves<%s> waves%d = ", type, number);
    if (pair == writer->grouped) WRITE("grouped[slot]");
    if (pair != writer->grouped) write_call(writer, "waves_of", instruction);
    WRITE(";\n");
  }
  if (!writer->is_held[number]) WRITE("const %s ", type);
  write_name(writer, number);
  WRITE(" = ");
  if (pair) {
    WRITE("waves%td.%s", pair - writer->instructions,
          instruction->op == OP_COS ? "cosine" : "sine");
  } else if (instruction->op < OP_CONSTANT) {
    write_call(writer, operations[instruction->op], instruction);
  } else if (instruction->op == OP_CONSTANT) {
    write_constant(writer, instruction->constant);
  } else {
    writer->write_operand(writer, instruction);
  }
}

void write_chosen(Writer *writer) {
  FOR_EACH_INSTRUCTION(at, writer) {
    if (!writer->is_chosen[at - writer->instructions]) continue;
    // A fused kernel's reduction has its value in an OP_RESULT.
    if (instruction_writes(at) || at->op == OP_TRANSFORM || at->op == OP_SHARE ||
        (at->op == OP_REDUCE && at->digit.elements)) {
      writer->write_operand(writer, at);
      WRITE(", ");
      write_arguments(writer, at);
      WRITE(")");
    } else {
      write_definition(writer, at);
    }
    WRITE(";\n");
  }
}
