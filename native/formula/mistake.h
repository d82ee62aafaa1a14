// Reports a mistake with the line that holds it, and a mark under the place.
#pragma once

#include "base/error.h"

// A place in a formula's text.
typedef struct Position {
  const char *text, *at;
  const struct Position *caller;  // within a definition; its text is NULL until that is used
} Position;

#define MISTAKE(error, at, ...) (formula_mistake(error, at, __VA_ARGS__), failed())
// For what only stages can do. Those are then tried, so no user sees this.
#define REFUSE_AS_ONE_PASS(error, at) \
  MISTAKE(error, at, "this does not fit one pass over the elements")
void formula_mistake(Error *error, Position position, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
