// The functions and constants of formulas, and advice on names that are none of them.
#pragma once

#include "formula/lexer.h"
#include "formula/syntax.h"

typedef struct {
  const char *name;
  Op op;
  int arguments;
  Reduction reduction;
} Function;

typedef struct {
  const char *name;
  Op op;
  double value;
} Constant;

// A function that yields to a table of its name, and so is known only once names are bound.
typedef struct {
  const char *name;
  Op op;
  int least_arguments, most_arguments;
} LateFunction;

// NULL if there is none.
const LateFunction *find_late_function(const char *name);
const Function *find_function(const Token *token);
const Constant *find_constant(const Token *token);

// What to write in place of a function or value that other languages have, or NULL.
const char *function_meant(const Token *token);
const char *value_meant(const Token *token);

// Checks that a formula could use this name. A table's must not be a function's.
bool check_bindable(const char *name, bool for_table, Error *error);
// Always fails, and says what may have been meant.
bool refuse_unbound(const Name *name, Error *error);
