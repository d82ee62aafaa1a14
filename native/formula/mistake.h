// Reports a mistake with the line that holds it, and a mark under the place.
#pragma once

#include "base/error.h"

// A place in a formula's text.
typedef struct {
  const char *text, *at;
} Position;

#define MISTAKE(error, at, ...) (formula_mistake(error, at, __VA_ARGS__), failed())
void formula_mistake(Error *error, Position position, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
