// Cuts a formula into tokens.
#pragma once

#include "formula/syntax.h"

typedef enum { TOKEN_END, TOKEN_NEWLINE, TOKEN_NUMBER, TOKEN_NAME, TOKEN_SYMBOL } TokenKind;

typedef struct {
  TokenKind kind;
  Position position;
  const char *start;
  int length;
  double number;
} Token;

typedef struct {
  const char *next, *line_start;
  int line;
  Token token;
  Error *error;
} Lexer;

// Reads the next token. After a mistake it is TOKEN_END.
void lexer_advance(Lexer *lexer);
bool token_is(const Token *token, const char *text);
