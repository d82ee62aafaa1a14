#include "formula/characters.h"

#include <string.h>

#include "os/memory.h"

#define BYTE_ORDER_MARK 0xFEFF
#define MINUS_SIGN 0x2212

static bool continues(char byte) {
  return (byte & 0xC0) == 0x80;
}

const char *next_character(const char *at) {
  const char *next = at + 1;
  while (next < at + MAX_CHARACTER_BYTES && continues(*next)) next++;
  return next;
}

int count_characters(const char *from, const char *to) {
  int count = 0;
  for (; from < to; from = next_character(from)) count++;
  return count;
}

static int code_of(const char *at) {
  const char *end = next_character(at);
  int code = *at & (end == at + 1 ? 0xFF : end == at + 2 ? 0x1F : 0x0F);
  while (++at < end) code = code << 6 | (*at & 0x3F);
  return code;
}

// Beyond ASCII, all counts as a letter but the blocks of signs and punctuation.
static bool is_name_part(int code) {
  static const int ranges[][2] = {{'0', '9'},       {'A', 'Z'},       {'_', '_'},
                                  {'a', 'z'},       {0xB5, 0xB5},     {0xC0, 0xD6},
                                  {0xD8, 0xF6},     {0xF8, 0x1FFF},   {0x2080, 0x2089},
                                  {0x2090, 0x209C}, {0x2102, 0x2138}, {0x3040, 0xDFFF}};
  for (size_t i = 0; i < COUNT_OF(ranges) && code >= ranges[i][0]; i++) {
    if (code <= ranges[i][1]) return true;
  }
  return false;
}

const char *skip_name(const char *at) {
  while (*at && is_name_part(code_of(at))) at = next_character(at);
  return at;
}

static bool is_wide_space(int code) {
  return code == 0xA0 || (code >= 0x2000 && code <= 0x200A) || code == 0x202F || code == 0x3000;
}

char *plain_copy(const char *text, Error *error) {
  char *copy = allocate_zeroed(strlen(text) + 1, error);
  for (char *to = copy; to && *text; text = next_character(text)) {
    int code = code_of(text);
    if (code == MINUS_SIGN || is_wide_space(code)) {
      *to++ = code == MINUS_SIGN ? '-' : ' ';
    } else if (code != BYTE_ORDER_MARK) {
      for (const char *from = text; from < next_character(text); from++) *to++ = *from;
    }
  }
  return copy;
}
