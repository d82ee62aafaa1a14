// A parsed formula: nodes in evaluation order, each after its arguments.
#pragma once

#include "base/shape.h"
#include "formula/characters.h"
#include "formula/mistake.h"
#include "formula/operations.h"

#define MAX_FORMULA_LENGTH 16384
#define MAX_FORMULA_NESTING 64
#define MAX_NAME_LENGTH 63
// Of an operation. A stack of tables with three axes takes the most.
#define MAX_ARGUMENTS 4

#define AS_ENUM(name, text, arguments, expression) OP_##name,
typedef enum {
  FORMULA_OPERATIONS(AS_ENUM)
  // In both trees and programs
  OP_CONSTANT,
  OP_LOAD,
  OP_STORE,
  OP_INDEX,
  OP_MODE,
  OP_SIZE,
  OP_RAND,
  OP_REDUCE,
  OP_PLACE,    // in a.at(i, j): a flat offset, from one index and the offset that the earlier ones
               // give
  OP_GATHER,   // reads at an offset
  OP_SCATTER,  // adds at an offset
  OP_TABLE,
  // In programs only
  OP_COUNT,  // of the elements that one reduction takes
  // In fused kernels only
  OP_TRANSFORM,
  OP_RESULT,
  // In trees only
  OP_MEAN,
  OP_IMAGINARY_UNIT,
  OP_LET,
  OP_LOCAL,
  OP_RANDN,
  OP_CONJ,
  OP_RE,
  OP_IM,
  OP_ABS2,
  OP_ARG,
  OP_COMPLEX,
  OP_CLAMP,
  OP_TO_RADIANS,
  OP_TO_DEGREES,
} Op;

// Whether it takes tens of machine instructions, as all functions from EXP_COS to BESSEL_J1 do.
static inline bool is_costly(Op op) {
  return op == OP_DIVIDE || op == OP_REMAINDER ||
         (op >= OP_EXP_COS && op <= OP_BESSEL_J1 && op != OP_ABS);
}

#define NO_NODE (-1)

typedef struct {
  Op op;
  Position position;
  const char *label;  // for messages: the operator or function
  int arguments[MAX_ARGUMENTS];
  double constant;
  int name;
  Reduction reduction;
  bool feeds_index;  // of an `at`
  bool per_output;   // a load in the arithmetic around a reduction
  // Axes, or the offsets of a neighbour. For `at`, only the count of indices so far.
  int integer_count;
  int32_t integers[MAX_RANK];
} Node;

typedef struct {
  char text[MAX_NAME_LENGTH * MAX_CHARACTER_BYTES + 1];
  Position first_use;
  bool local;
  bool read, read_per_output;
  bool assigned, assigned_reduction;
  bool gathered, scattered, called;
} Name;

typedef struct {
  char *text;
  Node *nodes;
  int node_count;
  int name_count;
  Name *names;  // bound names and locals, in order of first use
  bool draws_random;
  // The first reduction. All others are along the same axes, or all are whole.
  int reduction;
} Tree;

static inline bool node_reduces(const Node *node) {
  return node->op == OP_REDUCE || node->op == OP_MEAN;
}

static inline bool name_is_written(const Name *name) {
  return name->assigned || name->scattered;
}

bool tree_parse(const char *text, Tree *tree, Error *error);
void tree_free(Tree *tree);
