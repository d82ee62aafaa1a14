// A formula as the back ends see it: typed, real operations in evaluation order, with no names and
// no sizes. A program is compared by its bytes, so unused bytes are zero.
#pragma once

#include <stddef.h>

#include "base/boundary.h"
#include "formula/syntax.h"

#define MAX_INSTRUCTIONS 4096
#define MAX_REDUCTIONS 16
#define NO_VALUE (-1)

typedef enum {
  PHASE_UNIFORM,  // the same for all elements; in double
  PHASE_ELEMENT,  // in the program's precision, or in double if it comes from indices alone
  PHASE_FINAL,    // after the reductions; in double
} Phase;

// OP_LOAD reads `part` of name `number`. OP_STORE writes both parts. OP_INDEX, OP_MODE and OP_SIZE
// have their axis in `number`, OP_RAND its site, and OP_REDUCE its place among the partials.
typedef struct {
  double constant;
  int16_t op, phase;
  int16_t arguments[3];
  int16_t number;
  int16_t part;  // of a load; for OP_REDUCE, the Reduction
  uint8_t shifted;
  uint8_t from_indices;
  int32_t offsets[MAX_RANK];
} Instruction;

typedef struct {
  uint8_t is_array;
  uint8_t dtype;
  uint8_t rank;
  uint8_t axes;      // a bit for each of the formula's axes along which it varies
  uint8_t single;    // has one element
  uint8_t alias_of;  // the first name that is bound to the same array
} Binding;

// All that a program depends on, apart from the text.
typedef struct {
  uint8_t precision, rank, boundary;
  uint8_t wide;       // needs 64-bit indices
  uint8_t unit_axes;  // a bit for each axis of length 1, which counts as varying
  Binding bindings[MAX_FORMULA_NAMES];
} Signature;

typedef struct Program {
  Signature signature;
  bool draws_random;
  bool reads_results;  // some elements read an array that a reduction writes
  int32_t reductions;
  int32_t count;
  Instruction instructions[];
} Program;

static inline size_t program_bytes(const Program *program) {
  return offsetof(Program, instructions) + (size_t)program->count * sizeof(Instruction);
}

static inline DType program_precision(const Program *program, const Instruction *instruction) {
  return instruction->phase == PHASE_ELEMENT && !instruction->from_indices
             ? dtype_real((DType)program->signature.precision)
             : FLOAT64;
}

static inline bool program_is_dense(const Program *program, const Instruction *load) {
  const Signature *signature = &program->signature;
  return !load->shifted && signature->bindings[load->number].axes == (1U << signature->rank) - 1;
}

// `places` gives each of the tree's bound names its index among the bindings. For free().
Program *program_lower(const Tree *tree, const int *places, const Signature *signature,
                       Error *error);
