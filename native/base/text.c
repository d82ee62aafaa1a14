#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

// Gives the length that the addition has, whether or not it fitted.
static size_t try_adding(Text *text, const char *format, va_list given) {
  va_list arguments;
  va_copy(arguments, given);
  char *end = text->chars ? text->chars + text->length : NULL;
  // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): a false alarm of clang-tidy 14
  int length = vsnprintf(end, text->capacity - text->length, format, arguments);
  va_end(arguments);
  return length > 0 ? (size_t)length : 0;
}

static bool grow(Text *text, size_t needed) {
  char *grown = realloc(text->chars, 2 * needed);
  if (grown) *text = (Text){grown, text->length, 2 * needed, false};
  return grown;
}

void text_add(Text *text, const char *format, ...) {
  if (text->is_cut) return;
  va_list arguments;
  va_start(arguments, format);
  size_t length = text->length + try_adding(text, format, arguments);
  if (length >= text->capacity) {
    text->is_cut = !grow(text, length + 1);
    if (!text->is_cut) try_adding(text, format, arguments);
  }
  text->length = length;
  va_end(arguments);
}

char *text_finish(Text *text, Error *error) {
  text_add(text, "%s", "");
  if (!text->is_cut) return text->chars;
  free(text->chars);
  error_set(error, STATUS_OUT_OF_MEMORY, "out of host memory while writing text");
  return NULL;
}
