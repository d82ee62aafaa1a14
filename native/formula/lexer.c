#include "formula/lexer.h"

#include <stdlib.h>
#include <string.h>

#include "formula/characters.h"
#include "os/decimal.h"
#include "os/memory.h"

// What other languages write, and what to say about it.
static const struct {
  const char *symbol, *advice;
} FOREIGN[] = {
    {"**", "there is no power operator; write pow(a, b)"},
    {"^", "there is no power operator; write pow(a, b)"},
    {".^", "there is no power operator; write pow(a, b)"},
    {".*", "'.*' is no operator; write *, which works on each element"},
    {"./", "'./' is no operator; write /, which works on each element"},
    {"&", "'&' is no operator; write &&"},
    {"|", "'|' is no operator; write ||, or abs(x) for a magnitude"},
    {"~=", "'~=' is no operator; write !="},
    {"~", "'~' is no operator; write !"},
    {"#", "'#' starts no comment; write //"},
};

// As in Java, underscores may stand between digits.
static const char *skip_digits(const char *at) {
  while (is_digit(*at)) {
    const char *next = at + 1 + strspn(at + 1, "_");
    at = is_digit(*next) ? next : at + 1;
  }
  return at;
}

static double value_of(const char *start, const char *end, Error *error) {
  char *digits = allocate_zeroed((size_t)(end - start) + 1, error);
  if (!digits) return 0;
  for (char *to = digits; start < end; start++) {
    if (*start != '_') *to++ = *start;
  }
  double value = decimal_value(digits);
  free(digits);
  return value;
}

static const char *read_number(Lexer *lexer, const char *start) {
  const char *end = skip_digits(start);
  if (*end == '.') end = skip_digits(end + 1);
  if (*end == 'e' || *end == 'E') {
    const char *exponent = end + 1 + (end[1] == '+' || end[1] == '-');
    if (is_digit(*exponent)) end = skip_digits(exponent);
  }
  lexer->token.number = value_of(start, end, lexer->error);
  if (skip_name(end) == end + 1 && strchr("fFdD", *end)) end++;
  if (skip_name(end) != end || *end == '.') {
    MISTAKE(lexer->error, lexer->token.position,
            "a number runs into '%.*s'; write numbers as 2, 0.5 or 1e-3, and products with *%s",
            (int)(next_character(end) - end), end, strchr("ij", *end) ? ", as in 2 * I" : "");
  }
  return end;
}

static const char *read_symbol(Lexer *lexer, const char *at) {
  Position position = lexer->token.position;
  if ((strchr("<>=!+-*/", *at) && at[1] == '=') || (strchr("&|", *at) && at[1] == *at))
    return at + 2;
  if (strchr("&|", *at) && is_digit(at[1 + strspn(at + 1, " \t(")]))
    MISTAKE(lexer->error, position,
            "there are no operators on bits; for x & 255 write x - 256 * floor(x / 256)");
  for (size_t i = 0; i < COUNT_OF(FOREIGN); i++) {
    if (strncmp(at, FOREIGN[i].symbol, strlen(FOREIGN[i].symbol)) == 0)
      MISTAKE(lexer->error, position, "%s", FOREIGN[i].advice);
  }
  const char *end = next_character(at);
  if (!strchr("+-*/%()[]{},.?:<>=!;", *at)) {
    MISTAKE(lexer->error, position, "unexpected character '%.*s'%s", (int)(end - at), at,
            *at < ' ' || *at > '~' ? "; beyond printable ASCII, only letters are allowed" : "");
  }
  return end;
}

// Past white space and comments. Gives the first line break among them, if any.
static const char *skip_blanks(Lexer *lexer, const char *at, const char **line_break) {
  const char *first = at;
  for (;;) {
    at += strspn(at, " \t\r\n");
    if (at[0] != '/' || (at[1] != '/' && at[1] != '*')) break;
    const char *end = at[1] == '/' ? at + strcspn(at, "\r\n") : strstr(at + 2, "*/");
    if (!end) {
      MISTAKE(lexer->error, ((Position){lexer->text, at, lexer->caller}),
              "this comment has no closing */");
      break;
    }
    at = at[1] == '/' ? end : end + 2;
  }
  while (first < at && *first != '\r' && *first != '\n') first++;
  *line_break = first < at ? first : NULL;
  return at;
}

void lexer_advance(Lexer *lexer) {
  const char *line_break;
  const char *at = skip_blanks(lexer, lexer->next, &line_break);
  Token *token = &lexer->token;
  bool follows_value =
      at == lexer->next &&
      (token->kind == TOKEN_NAME || token->kind == TOKEN_COMPONENT || token_is(token, ")"));
  *token = (Token){.position = {lexer->text, at, lexer->caller}};
  // No statement starts with an operator, so such a line goes on from the one before.
  if (line_break && lexer->error->status == STATUS_OK && !(*at && strchr("+-*/%<>=!&|?:.", *at))) {
    *token =
        (Token){*at ? TOKEN_NEWLINE : TOKEN_END, {lexer->text, line_break, lexer->caller}, 0, 0};
    lexer->next = at;
    return;
  }
  if (follows_value && *at == '.' && is_digit(at[1])) {
    token->kind = TOKEN_COMPONENT;
    at = skip_digits(at + 1);
    token->number = value_of(token->position.at + 1, at, lexer->error);
  } else if (is_digit(*at) || (*at == '.' && is_digit(at[1]))) {
    token->kind = TOKEN_NUMBER;
    at = read_number(lexer, at);
  } else if (skip_name(at) != at) {
    token->kind = TOKEN_NAME;
    at = skip_name(at);
  } else if (*at) {
    token->kind = TOKEN_SYMBOL;
    at = read_symbol(lexer, at);
  }
  token->length = (int)(at - token->position.at);
  lexer->next = at;
  if (lexer->error->status != STATUS_OK) *token = (Token){.position = token->position};
}

bool token_is(const Token *token, const char *text) {
  return (size_t)token->length == strlen(text) &&
         memcmp(token->position.at, text, (size_t)token->length) == 0;
}
