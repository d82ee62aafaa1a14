// One stage of a formula, as it is kept between runs.
#pragma once

#include "base/digest.h"
#include "ops/formula/link.h"

// What a name stands for, some bytes on; or with NO_NAME, the slot of a temporary.
typedef struct {
  int name;
  int64_t offset;
} Home;

typedef struct {
  Op op;  // a function of whole arrays, or OP_STORE for a pass over the elements
  int count;
  Home
      homes[MAX_FORMULA_NAMES];  // of the program's names; or of the arguments, and then the result
  Program *program;
  FormulaArguments arguments;
  Shape shapes[MAX_ARGUMENTS + 1];
  DType dtypes[MAX_ARGUMENTS + 1];
  unsigned axes;
  int last_axis;
  bool may_destroy_input, is_scaled;  // of its input
} Stage;

typedef struct {
  DType dtype;
  int64_t count;
  int ordinal;  // among the slots of its type and count
  int busy_until;
} Slot;

typedef struct {
  List stages, slots;
  uint64_t scalars;  // a bit for each name whose value shaped it, modulo 64
  Digest key;
  int64_t bytes;
} Stages;
