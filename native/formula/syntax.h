// A parsed formula: nodes in evaluation order, each after its arguments.
#pragma once

#include "base/shape.h"
#include "formula/operations.h"

#define MAX_FORMULA_LENGTH 16384
#define MAX_FORMULA_NESTING 64
#define MAX_NAME_LENGTH 63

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
  // In trees only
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

#define NO_NODE (-1)

typedef struct {
  int line, column;
} Position;

typedef struct {
  Op op;
  Position position;
  const char *label;  // for messages: the operator or function
  int arguments[3];
  double constant;
  int name;
  Reduction reduction;
  // An axis, or the offsets of a neighbour.
  int integer_count;
  int32_t integers[MAX_RANK];
} Node;

typedef struct {
  char text[MAX_NAME_LENGTH + 1];
  Position first_use;
  bool local;
  bool read;
  bool assigned, assigned_reduction;
} Name;

typedef struct {
  Node *nodes;
  int node_count;
  int name_count;
  Name *names;  // bound names and locals, in order of first use
  bool draws_random;
  // The first reduction. All others are along the same axis, or all are whole.
  int reduction;
} Tree;

bool tree_parse(const char *text, Tree *tree, Error *error);
void tree_free(Tree *tree);

#define MISTAKE(error, at, ...) (formula_mistake(error, at, __VA_ARGS__), failed())
void formula_mistake(Error *error, Position at, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
