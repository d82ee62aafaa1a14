#include "formula/parser.h"

#include <string.h>

#include "formula/vocabulary.h"

// This bounds the time, where a body that is called often has much text and few terms.
#define MAX_TOKENS (16 * MAX_NODES)

// Within brackets a line break is only white space.
const Token *peek(Parser *parser) {
  Lexer *lexer = &parser->lexer;
  while (lexer->token.kind != TOKEN_END &&
         (!is_sound(parser) || (parser->brackets > 0 && lexer->token.kind == TOKEN_NEWLINE))) {
    lexer_advance(lexer);
  }
  return &lexer->token;
}

static void refuse_size(Parser *parser, Position position) {
  MISTAKE(parser->error, position,
          "a formula may have at most %d terms, with its definitions written out", MAX_NODES);
}

Token take(Parser *parser) {
  Token token = *peek(parser);
  if (++parser->tokens > MAX_TOKENS) refuse_size(parser, token.position);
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

void refuse_depth(Parser *parser) {
  parser->too_deep = true;
  MISTAKE(parser->error, peek(parser)->position, "a formula may nest at most %d deep",
          MAX_FORMULA_NESTING);
}

void close_bracket(Parser *parser, const char *bracket, const char *expected) {
  if (!accept_token(parser, bracket)) complain(parser, expected);
  parser->brackets--;
}

int add_node(Parser *parser, Node node) {
  Tree *tree = parser->tree;
  if (tree->node_count == MAX_NODES) refuse_size(parser, node.position);
  parser->nodes.count = tree->node_count;
  if (!is_sound(parser) || !list_append(&parser->nodes, &node, sizeof node, parser->error))
    return NO_NODE;
  tree->nodes = parser->nodes.items;
  return tree->node_count++;
}

static bool check_new_name(Parser *parser, const Token *token, int64_t count) {
  const char *start = token->position.at;
  if (token_is(token, "let") || find_constant(token))
    MISTAKE(parser->error, token->position, "'%.*s' is reserved", TOKEN_TEXT(token));
  if (count_characters(start, start + token->length) > MAX_NAME_LENGTH)
    MISTAKE(parser->error, token->position, "a name may have at most %d characters",
            MAX_NAME_LENGTH);
  if (count == MAX_SYMBOLS)
    MISTAKE(parser->error, token->position,
            "a formula may have at most %d names to bind, and %d lets", MAX_FORMULA_NAMES,
            MAX_SYMBOLS);
  return is_sound(parser);
}

static int index_of(const Tree *tree, const Token *token) {
  int index = 0;
  while (index < tree->name_count && !token_is(token, tree->names[index].text)) index++;
  return index;
}

int find_name(Parser *parser, const Token *token) {
  Tree *tree = parser->tree;
  int index = index_of(tree, token);
  if (index < tree->name_count) return index;
  if (!check_new_name(parser, token, index)) return NO_NAME;
  Name name = {.first_use = token->position};
  memcpy(name.text, token->position.at, (size_t)token->length);
  parser->names.count = index;
  if (!list_append(&parser->names, &name, sizeof name, parser->error)) return NO_NAME;
  tree->names = parser->names.items;
  return tree->name_count++;
}

static Symbol *symbol_at(const Parser *parser, int number) {
  return number ? LIST_AT(parser->symbols, Symbol, number - 1) : NULL;
}

static bool is_named(const Symbol *symbol, const Token *token, bool is_function) {
  return (symbol->head.text != NULL) == is_function && symbol->name.length == token->length &&
         memcmp(symbol->name.position.at, token->position.at, (size_t)token->length) == 0;
}

Symbol *find_symbol(const Parser *parser, const Token *token, bool is_function) {
  Symbol *symbol = symbol_at(parser, parser->latest);
  while (symbol && !is_named(symbol, token, is_function))
    symbol = symbol_at(parser, symbol->earlier);
  // A body may call a function that was defined after it.
  for (int number = (int)parser->symbols.count; !symbol && is_function && number > 0; number--) {
    if (is_named(symbol_at(parser, number), token, true)) symbol = symbol_at(parser, number);
  }
  return symbol;
}

int declare(Parser *parser, Symbol symbol) {
  const Tree *tree = parser->tree;
  const Token *token = &symbol.name;
  bool is_function = symbol.head.text;
  const Symbol *same = find_symbol(parser, token, is_function);
  int index = index_of(tree, token);
  if ((same && same >= LIST_AT(parser->symbols, Symbol, parser->outside)) ||
      (!is_function && parser->bodies == 0 && index < tree->name_count &&
       tree->names[index].is_taken))
    MISTAKE(parser->error, token->position, "'%.*s' is already in use", TOKEN_TEXT(token));
  symbol.earlier = parser->latest;
  if (!check_new_name(parser, token, parser->symbols.count) ||
      !list_append(&parser->symbols, &symbol, sizeof symbol, parser->error))
    return 0;
  return parser->latest = (int)parser->symbols.count;
}

Position *keep_position(Parser *parser, Position position) {
  Position *kept = arena_take(&parser->tree->callers, sizeof *kept, parser->error);
  if (kept) *kept = position;
  return kept;
}
