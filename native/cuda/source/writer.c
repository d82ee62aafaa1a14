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

// The first of a sine and a cosine of one angle, which are cheaper together; or NULL.
static const Instruction *first_of_pair(const Writer *writer, const Instruction *wave) {
  const Instruction *first = NULL;
  for (int i = wave->arguments[0]; (wave->op == OP_SIN || wave->op == OP_COS) && i < writer->count;
       i++) {
    const Instruction *other = &writer->instructions[i];
    if ((other->op != OP_SIN && other->op != OP_COS) || !writer->is_chosen[i] ||
        other->arguments[0] != wave->arguments[0] || other->precision != wave->precision)
      continue;
    if (first) return first;
    first = other;
  }
  return NULL;
}

static void write_call(Writer *writer, const char *name, const Instruction *instruction) {
  WRITE("%s<%s>(", name, cuda_type(instruction->precision));
  write_arguments(writer, instruction);
  WRITE(")");
}

#define AS_NAME(name, text, count, expression) "op_" #name,

static void write_definition(Writer *writer, const Instruction *instruction) {
  static const char *const operations[] = {FORMULA_OPERATIONS(AS_NAME)};
  int number = (int)(instruction - writer->instructions);
  const char *type = instruction->op == OP_PLACE ? "Place" : cuda_type(instruction->precision);
  const Instruction *pair = first_of_pair(writer, instruction);
  if (pair == instruction) {
    WRITE("const Waves<%s> waves%d = ", type, number);
    write_call(writer, "Waves", instruction);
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
    if (at->op == OP_STORE || at->op == OP_TRANSFORM || at->op == OP_SCATTER) {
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
