// Recursive descent, with Java's precedence. After a mistake the lexer gives only TOKEN_END, so
// every rule winds up by itself.
#pragma once

#include "formula/lexer.h"
#include "formula/syntax.h"
#include "os/list.h"

// Of bound names, and of lets that can be seen at once.
#define MAX_SYMBOLS 1024

// A let. Symbols are numbered from 1, so that 0 is none.
typedef struct {
  Token name;
  int earlier;  // the latest that could be seen where it stands
  int node;     // its present value, or NO_NODE for a function
  Lexer head;   // a function's, after its '('
  int parameters;
  bool is_running;
  Position *first_use;  // of a value among the definitions
} Symbol;

typedef struct {
  Lexer lexer;
  Tree *tree;  // its nodes and names are the two lists'
  Error *error;
  List nodes, names, symbols;
  int latest;   // the symbol from which the search starts
  int outside;  // the count of those that a let here may hide
  int depth, max_depth, brackets, bodies, tokens;
  bool too_deep, in_reduction, statement_reduces;
  bool is_given;  // the text is one of the definitions
  bool is_trial;  // a body is only checked, and its nodes are dropped
} Parser;

static inline bool is_sound(const Parser *parser) {
  return parser->error->status == STATUS_OK;
}

const Token *peek(Parser *parser);
Token take(Parser *parser);
bool accept_token(Parser *parser, const char *text);
void skip_newlines(Parser *parser);
void complain(Parser *parser, const char *expected);
void refuse_depth(Parser *parser);
void close_bracket(Parser *parser, const char *bracket, const char *expected);

int add_node(Parser *parser, Node node);
// For a name that is to be bound. Returns its index, or NO_NAME after a mistake.
int find_name(Parser *parser, const Token *token);

// NULL if there is none. It is good until the next is declared.
Symbol *find_symbol(const Parser *parser, const Token *token, bool is_function);
// Returns its number.
int declare(Parser *parser, Symbol symbol);
// A copy that lasts as long as the tree.
Position *keep_position(Parser *parser, Position position);
