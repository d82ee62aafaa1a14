// Text that grows as it is written. All zeros is an empty one.
#pragma once

#include "base/error.h"

typedef struct {
  char *chars;
  size_t length, capacity;
  bool is_cut;
} Text;

void text_add(Text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
// Gives what was written, for free(). A write that failed shows here.
char *text_finish(Text *text, Error *error);
