#include "formula/lexer.h"

#include <stdarg.h>
#include <stdio.h>

#include <string.h>

#include "os/decimal.h"

void formula_mistake(Error *error, Position at, const char *format, ...) {
  char cause[sizeof error->message / 2];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(cause, sizeof cause, format, arguments);
  va_end(arguments);
  error_set(error, STATUS_BAD_ARGUMENT, "formula line %d, column %d: %s", at.line, at.column,
            cause);
}

// Not ctype.h, whose answers follow the locale.
static bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

static bool is_name_part(char c) {
  return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static const char *skip_digits(const char *at) {
  while (is_digit(*at)) at++;
  return at;
}

static const char *read_number(Lexer *lexer, const char *start) {
  const char *end = skip_digits(start);
  if (*end == '.') end = skip_digits(end + 1);
  if (*end == 'e' || *end == 'E') {
    const char *exponent = end + 1 + (end[1] == '+' || end[1] == '-');
    if (is_digit(*exponent)) end = skip_digits(exponent);
  }
  if (is_name_part(*end) || *end == '.') {
    MISTAKE(lexer->error, lexer->token.position,
            "a number runs into '%c'; write numbers as 2, 0.5 or 1e-3, and products with *", *end);
    return end;
  }
  lexer->token.number = decimal_value(start);
  return end;
}

static const char *read_symbol(Lexer *lexer, const char *at) {
  if ((strchr("<>=!+-*/", *at) && at[1] == '=') || (strchr("&|", *at) && at[1] == *at))
    return at + 2;
  if (*at == '^' || (*at == '*' && at[1] == '*')) {
    MISTAKE(lexer->error, lexer->token.position, "there is no power operator; write pow(a, b)");
  } else if (*at < ' ' || *at > '~') {
    MISTAKE(lexer->error, lexer->token.position,
            "only printable ASCII is allowed outside comments");
  } else if (!strchr("+-*/%()[],?:<>=!;", *at)) {
    MISTAKE(lexer->error, lexer->token.position, "unexpected character '%c'", *at);
  }
  return at + 1;
}

void lexer_advance(Lexer *lexer) {
  const char *at = lexer->next + strspn(lexer->next, " \t");
  if (at[0] == '/' && at[1] == '/') at += strcspn(at, "\r\n");
  Token *token = &lexer->token;
  *token = (Token){.position = {lexer->line, (int)(at - lexer->line_start) + 1}, .start = at};
  if (*at == '\0') {
    token->kind = TOKEN_END;
  } else if (*at == '\n' || *at == '\r') {
    token->kind = TOKEN_NEWLINE;
    at += at[0] == '\r' && at[1] == '\n' ? 2 : 1;
    lexer->line_start = at;
    lexer->line++;
  } else if (is_digit(*at) || (*at == '.' && is_digit(at[1]))) {
    token->kind = TOKEN_NUMBER;
    at = read_number(lexer, at);
  } else if (is_name_part(*at)) {
    token->kind = TOKEN_NAME;
    while (is_name_part(*at)) at++;
  } else {
    token->kind = TOKEN_SYMBOL;
    at = read_symbol(lexer, at);
  }
  token->length = (int)(at - token->start);
  lexer->next = at;
  if (lexer->error->status != STATUS_OK) *token = (Token){.position = token->position, .start = at};
}

bool token_is(const Token *token, const char *text) {
  return (size_t)token->length == strlen(text) &&
         memcmp(token->start, text, (size_t)token->length) == 0;
}
