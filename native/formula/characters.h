// The characters of a formula, in the UTF-8 that JNI gives: up to three bytes each.
#pragma once

#include "base/error.h"

#define MAX_CHARACTER_BYTES 3

// Not ctype.h, whose answers follow the locale.
static inline bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

const char *next_character(const char *at);
int count_characters(const char *from, const char *to);
// Past the letters, digits and underscores that start here.
const char *skip_name(const char *at);

// A copy with plain spaces and minus signs for typographic ones, and no byte-order mark. For
// free().
char *plain_copy(const char *text, Error *error);
