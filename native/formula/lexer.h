// Cuts a formula into tokens.
#pragma once

#include "formula/mistake.h"

typedef enum {
  TOKEN_END,
  TOKEN_NEWLINE,
  TOKEN_NUMBER,
  TOKEN_NAME,
  TOKEN_SYMBOL,
  TOKEN_COMPONENT,  // as ".0" right after a name
} TokenKind;

typedef struct {
  TokenKind kind;
  Position position;
  int length;  // in bytes
  double number;
} Token;

typedef struct {
  const char *text, *next;
  const Position *caller;
  Token token;
  Error *error;
} Lexer;

// Reads the next token. After a mistake it is TOKEN_END.
void lexer_advance(Lexer *lexer);
bool token_is(const Token *token, const char *text);

// The arguments of "%.*s" for the start of a token.
#define TOKEN_TEXT(token) ((token)->length < 64 ? (token)->length : 64), (token)->position.at
