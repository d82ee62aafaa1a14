// The grammar of statements.
#include "formula/expression.h"

static void add_statement(Parser *parser, Node node, int first_node) {
  Tree *tree = parser->tree;
  node.follows_reduction = parser->statement_reduces;
  if (node.name != NO_NAME && parser->is_given && !parser->is_trial)
    MISTAKE(parser->error, node.position, "a definition is a let, and cannot assign to an array");
  add_node(parser, node);
  for (int i = first_node; parser->bodies == 0 && i < tree->node_count; i++) {
    tree->nodes[i].per_output &= parser->statement_reduces;
    tree->nodes[i].target = node.op == OP_STORE ? node.name : NO_NAME;
  }
}

static void parse_let(Parser *parser, const Token *name) {
  const int first_node = parser->tree->node_count;
  Position *first_use =
      parser->is_given && parser->bodies == 0 ? keep_position(parser, (Position){0}) : NULL;
  if (first_use) parser->lexer.caller = first_use;
  if (!accept_token(parser, "=")) complain(parser, "'='");
  add_statement(parser, node_of(OP_LET, name->position, NULL, parse_expression(parser), NO_NODE),
                first_node);
  declare(parser, (Symbol){*name, .node = parser->tree->node_count - 1, .first_use = first_use});
  if (first_use) parser->lexer.caller = NULL;
}

static int parse_assigned_value(Parser *parser, const Token *target, const Node *store) {
  Op op;
  const char *label;
  if (is_compound_assignment(peek(parser), &op, &label)) {
    Node part = *store;
    part.op = OP_COMPONENT;
    part.arguments[0] = add_reading(parser, target);
    int old = part.component_count > 0 ? add_node(parser, part) : part.arguments[0];
    Position at = take(parser).position;
    return add_node(parser, node_of(op, at, label, old, parse_expression(parser)));
  }
  if (peek(parser)->kind == TOKEN_NAME) {
    MISTAKE(parser->error, target->position,
            "'%.*s' declares nothing; for a temporary write let %.*s = ...", TOKEN_TEXT(target),
            TOKEN_TEXT(peek(parser)));
  } else if (token_is(peek(parser), "[")) {
    MISTAKE(parser->error, peek(parser)->position,
            "[] cannot be assigned to; to add at an index write %.*s.at(...) += ...",
            TOKEN_TEXT(target));
  }
  if (!accept_token(parser, "=")) complain(parser, "'='");
  return parse_expression(parser);
}

static int find_target(Parser *parser, const Token *target) {
  int name = is_sound(parser) ? find_name(parser, target) : NO_NAME;
  if (name != NO_NAME) parser->tree->names[name].is_taken |= parser->bodies == 0;
  return name;
}

static void parse_assignment(Parser *parser, const Token *target, Node node, int first_node) {
  node.arguments[0] = parse_assigned_value(parser, target, &node);
  Symbol *symbol = find_symbol(parser, target, false);
  if (!symbol) {
    node.name = find_target(parser, target);
    add_statement(parser, node, first_node);
    return;
  }
  if (symbol->first_use)
    MISTAKE(parser->error, node.position,
            "'%.*s' is one of the scope's definitions, so it cannot be assigned to",
            TOKEN_TEXT(target));
  int value = node.arguments[0];
  if (node.component_count > 0) {
    node.op = OP_WITH_COMPONENT;
    node.arguments[0] = symbol->node;
    node.arguments[1] = value;
    value = add_node(parser, node);
  }
  add_statement(parser, node_of(OP_LET, node.position, NULL, value, NO_NODE), first_node);
  if (!parser->is_trial) symbol->node = parser->tree->node_count - 1;
}

static void parse_addition_at(Parser *parser, const Token *target, Node node, int first_node) {
  if (find_symbol(parser, target, false))
    MISTAKE(parser->error, node.position,
            "'%.*s' is a let value, which cannot be added to through at", TOKEN_TEXT(target));
  node.op = OP_SCATTER;
  node.name = find_target(parser, target);
  parse_at(parser, target, &node);
  Position at = peek(parser)->position;
  bool subtracts = accept_token(parser, "-=");
  if (!subtracts && !accept_token(parser, "+="))
    MISTAKE(parser->error, at,
            "only += and -= may follow at(...), since several elements can name one place");
  int value = parse_expression(parser);
  node.arguments[1] =
      subtracts ? add_node(parser, node_of(OP_NEGATE, at, "-=", value, NO_NODE)) : value;
  add_statement(parser, node, first_node);
}

static void parse_statement(Parser *parser) {
  const int first_node = parser->tree->node_count;
  bool declares = accept_token(parser, "let");
  if (peek(parser)->kind != TOKEN_NAME) complain(parser, "a name to assign to");
  Token target = take(parser);
  Node node = node_of(OP_STORE, target.position, NULL, NO_NODE, NO_NODE);
  if (parser->bodies == 0) parser->statement_reduces = false;
  if (declares) {
    (accept_token(parser, "(") ? parse_definition : parse_let)(parser, &target);
  } else {
    (parse_components(parser, &node) ? parse_addition_at : parse_assignment)(parser, &target, node,
                                                                             first_node);
  }
  const Token *next = peek(parser);
  if (next->kind != TOKEN_END && next->kind != TOKEN_NEWLINE && !token_is(next, ";") &&
      !(parser->bodies > 0 && token_is(next, "}")))
    complain(parser, "an operator or the end of the statement");
}

void parse_statements(Parser *parser) {
  for (skip_newlines(parser); peek(parser)->kind != TOKEN_END; skip_newlines(parser)) {
    if (parser->bodies > 0 && (token_is(peek(parser), "return") || token_is(peek(parser), "}")))
      return;
    if (!accept_token(parser, ";")) parse_statement(parser);
  }
}

void parse_text(Parser *parser, const char *text) {
  parser->lexer = (Lexer){.text = text, .next = text, .error = parser->error};
  parser->outside = (int)parser->symbols.count;
  lexer_advance(&parser->lexer);
  parse_statements(parser);
}
