// Recursive descent, with Java's precedence. After a mistake the lexer gives only TOKEN_END, so
// every rule winds up by itself.
#pragma once

#include "formula/lexer.h"
#include "formula/syntax.h"

#define MAX_NODES 4096
#define MAX_NAMES_WITH_LOCALS 512

typedef struct {
  Lexer lexer;
  Tree *tree;
  Error *error;
  int depth, max_depth, brackets, bound_names;
  bool too_deep, in_reduction, statement_reduces;
} Parser;

static inline bool is_sound(const Parser *parser) {
  return parser->error->status == STATUS_OK;
}

const Token *peek(Parser *parser);
Token take(Parser *parser);
bool accept_token(Parser *parser, const char *text);
void skip_newlines(Parser *parser);
void complain(Parser *parser, const char *expected);
void close_bracket(Parser *parser, const char *bracket, const char *expected);

Node node_of(Op op, Position position, const char *label, int a, int b);
int add_node(Parser *parser, Node node);
// Returns the name's index, or -1 after a mistake.
int find_name(Parser *parser, const Token *token, bool declares_local);
