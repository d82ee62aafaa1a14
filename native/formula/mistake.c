#include "formula/mistake.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "formula/characters.h"

// Of a longer line, this many characters are shown, with the place about in their middle.
#define SHOWN 80

// Adds the line's number and text, and the mark.
static void show(Error *error, const char *opening, Position position, const char *cause) {
  int line = 1;
  const char *start = position.text;
  for (const char *at = start; at < position.at; at++) {
    if (*at != '\n' && (*at != '\r' || at[1] == '\n')) continue;
    line++;
    start = at + 1;
  }
  const char *end = start + strcspn(start, "\r\n");
  int before = count_characters(start, position.at);
  int hidden = count_characters(start, end) > SHOWN && before > SHOWN / 2 ? before - SHOWN / 2 : 0;
  for (int i = 0; i < hidden; i++) start = next_character(start);
  const char *stop = start;
  for (int i = 0; i < SHOWN && stop < end; i++) stop = next_character(stop);
  char shown[SHOWN * MAX_CHARACTER_BYTES + 1] = "";
  // A tab would put the mark out of place.
  for (const char *at = start; at < stop; at++) shown[at - start] = (char)(*at == '\t' ? ' ' : *at);
  size_t used = strlen(error->message);
  (void)snprintf(error->message + used, sizeof error->message - used,
                 "%s line %d, column %d:%s%s\n  %s%s%s\n  %*s^", opening, line, before + 1,
                 *cause ? " " : "", cause, hidden ? "..." : "", shown, stop < end ? "..." : "",
                 before - hidden + (hidden ? 3 : 0), "");
}

static const Position *caller_of(const Position *position) {
  return position->caller && position->caller->text ? position->caller : NULL;
}

void formula_mistake(Error *error, Position position, const char *format, ...) {
  if (error->status != STATUS_OK) return;
  char cause[sizeof error->message / 2];
  va_list arguments;
  va_start(arguments, format);
  // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): a false alarm of clang-tidy 14
  (void)vsnprintf(cause, sizeof cause, format, arguments);
  va_end(arguments);

  error_set(error, STATUS_BAD_ARGUMENT, "%s", "");
  show(error, "formula", position, cause);
  // Of a long chain, only the ends.
  for (const Position *call = caller_of(&position); call; call = caller_of(call)) {
    if (call == position.caller || !caller_of(call)) show(error, "\ncalled from", *call, "");
  }
}
