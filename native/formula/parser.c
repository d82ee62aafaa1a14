#include "formula/parser.h"

#include <string.h>

#include "formula/vocabulary.h"

// Within brackets a line break is only white space.
const Token *peek(Parser *parser) {
  Lexer *lexer = &parser->lexer;
  while (lexer->token.kind != TOKEN_END &&
         (!is_sound(parser) || (parser->brackets > 0 && lexer->token.kind == TOKEN_NEWLINE))) {
    lexer_advance(lexer);
  }
  return &lexer->token;
}

Token take(Parser *parser) {
  Token token = *peek(parser);
  lexer_advance(&parser->lexer);
  return token;
}

bool accept_token(Parser *parser, const char *text) {
  if (!token_is(peek(parser), text)) return false;
  take(parser);
  return true;
}

void skip_newlines(Parser *parser) {
  while (peek(parser)->kind == TOKEN_NEWLINE) take(parser);
}

void complain(Parser *parser, const char *expected) {
  const Token *token = peek(parser);
  if (token->kind == TOKEN_END || token->kind == TOKEN_NEWLINE) {
    MISTAKE(parser->error, token->position, "expected %s before the end of the line", expected);
  } else {
    const char *advice = token_is(token, "and")  ? "; write &&"
                         : token_is(token, "or") ? "; write ||"
                         : token_is(token, "if") ? "; write test ? a : b"
                                                 : "";
    MISTAKE(parser->error, token->position, "expected %s, found '%.*s'%s", expected,
            TOKEN_TEXT(token), advice);
  }
}

void close_bracket(Parser *parser, const char *bracket, const char *expected) {
  if (!accept_token(parser, bracket)) complain(parser, expected);
  parser->brackets--;
}

Node node_of(Op op, Position position, const char *label, int a, int b) {
  return (Node){
      .op = op, .position = position, .label = label, .arguments = {a, b, NO_NODE, NO_NODE}};
}

int add_node(Parser *parser, Node node) {
  Tree *tree = parser->tree;
  if (tree->node_count == MAX_NODES)
    MISTAKE(parser->error, node.position, "a formula may have at most %d terms", MAX_NODES);
  if (!is_sound(parser)) return NO_NODE;
  tree->nodes[tree->node_count] = node;
  return tree->node_count++;
}

int find_name(Parser *parser, const Token *token, bool declares_local) {
  Tree *tree = parser->tree;
  for (int i = 0; i < tree->name_count; i++) {
    if (!token_is(token, tree->names[i].text)) continue;
    if (declares_local)
      MISTAKE(parser->error, token->position, "'%s' is already in use", tree->names[i].text);
    return i;
  }
  if (token_is(token, "let") || find_constant(token))
    MISTAKE(parser->error, token->position, "'%.*s' is reserved", TOKEN_TEXT(token));
  const char *start = token->position.at;
  if (count_characters(start, start + token->length) > MAX_NAME_LENGTH)
    MISTAKE(parser->error, token->position, "a name may have at most %d characters",
            MAX_NAME_LENGTH);
  if (tree->name_count == MAX_NAMES_WITH_LOCALS ||
      (!declares_local && ++parser->bound_names > MAX_FORMULA_NAMES)) {
    MISTAKE(parser->error, token->position,
            "a formula may have at most %d names to bind, and %d in all", MAX_FORMULA_NAMES,
            MAX_NAMES_WITH_LOCALS);
  }
  if (!is_sound(parser)) return -1;
  Name *name = &tree->names[tree->name_count];
  *name = (Name){.first_use = token->position, .local = declares_local};
  memcpy(name->text, start, (size_t)token->length);
  return tree->name_count++;
}
