// Emits instructions, and spells out complex arithmetic in real ones.
#pragma once

#include "base/set.h"
#include "formula/program.h"

typedef struct {
  Program *program;
  Set emitted;
  Position position;  // of what is being lowered
  bool in_double;     // likewise
  Error *error;
} Builder;

// Either part may be NO_VALUE, for an exact zero that takes no arithmetic.
typedef struct {
  int re, im;
  bool complex;
} Value;

Builder builder_open(Program *program, Error *error);
void builder_close(Builder *builder);

// Reuses an equal instruction if there is one. A precision of FLOAT32 stands for the usual one of
// its phase. After a failure, every result is 0.
int emit(Builder *builder, Instruction instruction);
int emit_constant(Builder *builder, double value);
// Gives it the phase that its arguments call for.
int emit_derived(Builder *builder, Instruction instruction);
// A constant zero for NO_VALUE.
int or_zero(Builder *builder, int part);
// NO_VALUE arguments within the operation's count stand for zero.
int emit_operation(Builder *builder, Op op, int a, int b, int c);

static inline Value real_value(int re) {
  return (Value){re, NO_VALUE, false};
}

void check_real(Builder *builder, Value value, const char *label);

// Any operation of a tree on its arguments. Refuses complex ones where they have no meaning.
Value apply(Builder *builder, const Node *node, const Value *arguments);
