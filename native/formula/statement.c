// The grammar of statements, and the making of a whole tree.
#include <stdlib.h>
#include <string.h>

#include "formula/expression.h"
#include "os/large_stack.h"
#include "os/memory.h"

// Deeper than this, the recursion could overflow what is left of the caller's stack.
#define SHALLOW_NESTING 8

static int parse_assigned_value(Parser *parser, const Token *target, bool declares) {
  Op op;
  const char *label;
  if (!declares && is_compound_assignment(peek(parser), &op, &label)) {
    int old = parse_reading(parser, target);
    Position at = take(parser).position;
    return add_node(parser, node_of(op, at, label, old, parse_expression(parser)));
  }
  if (!declares && peek(parser)->kind == TOKEN_NAME) {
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

static void parse_assignment(Parser *parser, const Token *target, bool declares) {
  Node node = node_of(OP_STORE, target->position, NULL,
                      parse_assigned_value(parser, target, declares), NO_NODE);
  node.name = is_sound(parser) ? find_name(parser, target, declares) : -1;
  if (node.name < 0) return;
  Name *name = &parser->tree->names[node.name];
  if (name->local && parser->statement_reduces) {
    MISTAKE(parser->error, node.position,
            "a reduction's result must go straight into an array, not into the let value '%s'",
            name->text);
  } else if (name->assigned && name->assigned_reduction != parser->statement_reduces) {
    MISTAKE(parser->error, node.position,
            "'%s' is assigned both a reduction and a value at each element", name->text);
  }
  if (name->local) node.op = OP_LET;
  name->assigned = true;
  name->assigned_reduction = parser->statement_reduces;
  add_node(parser, node);
}

static void parse_addition_at(Parser *parser, const Token *target) {
  Node node = parse_at(parser, target, OP_SCATTER);
  Position at = peek(parser)->position;
  bool subtracts = accept_token(parser, "-=");
  if (!subtracts && !accept_token(parser, "+="))
    MISTAKE(parser->error, at,
            "only += and -= may follow at(...), since several elements can name one place");
  int value = parse_expression(parser);
  node.arguments[1] =
      subtracts ? add_node(parser, node_of(OP_NEGATE, at, "-=", value, NO_NODE)) : value;
  if (parser->statement_reduces)
    MISTAKE(parser->error, at,
            "a reduction's result must go straight into an array, not through at(...)");
  add_node(parser, node);
}

static void note_uses(Tree *tree, int first_node, bool reduces) {
  for (Node *node = tree->nodes + first_node; node < tree->nodes + tree->node_count; node++) {
    Name *name = &tree->names[node->name];
    node->per_output &= reduces;
    if (node->op == OP_LOAD) *(node->per_output ? &name->read_per_output : &name->read) = true;
    name->gathered |= node->op == OP_GATHER;
    name->scattered |= node->op == OP_SCATTER;
    name->called |= node->op == OP_TABLE;
  }
}

static void parse_statement(Parser *parser) {
  int first_node = parser->tree->node_count;
  bool declares = accept_token(parser, "let");
  if (peek(parser)->kind != TOKEN_NAME) complain(parser, "a name to assign to");
  Token target = take(parser);
  parser->statement_reduces = false;
  if (!declares && accept_token(parser, ".")) {
    parse_addition_at(parser, &target);
  } else {
    parse_assignment(parser, &target, declares);
  }
  note_uses(parser->tree, first_node, parser->statement_reduces);
  TokenKind next = peek(parser)->kind;
  if (next != TOKEN_END && next != TOKEN_NEWLINE && !token_is(peek(parser), ";"))
    complain(parser, "an operator or the end of the statement");
}

// Goes backwards from each index, through let values too.
static void mark_indices(Tree *tree) {
  bool wanted[MAX_NAMES_WITH_LOCALS] = {false};
  for (int i = tree->node_count - 1; i >= 0; i--) {
    Node *node = &tree->nodes[i];
    if (node->op == OP_LET) {
      node->feeds_index = wanted[node->name];
      wanted[node->name] = false;
    }
    node->feeds_index |= node->op == OP_PLACE;
    if (node->op == OP_LOCAL) wanted[node->name] |= node->feeds_index;
    for (int k = 0; k < MAX_ARGUMENTS && node->feeds_index; k++) {
      if (node->arguments[k] != NO_NODE) tree->nodes[node->arguments[k]].feeds_index = true;
    }
  }
}

static bool parse_statements(void *context, Error *error) {
  Parser *parser = context;
  const Tree *tree = parser->tree;
  lexer_advance(&parser->lexer);
  while (peek(parser)->kind != TOKEN_END) {
    skip_newlines(parser);
    if (peek(parser)->kind != TOKEN_END && !accept_token(parser, ";")) parse_statement(parser);
  }
  bool assigns = false;
  for (int i = 0; i < tree->name_count; i++)
    assigns |= name_is_written(&tree->names[i]) && !tree->names[i].local;
  if (!assigns) MISTAKE(error, peek(parser)->position, "the formula assigns to no array");
  return is_sound(parser);
}

static Parser start_parser(Tree *tree, int max_depth, Error *error) {
  *tree =
      (Tree){.text = tree->text, .nodes = tree->nodes, .names = tree->names, .reduction = NO_NODE};
  return (Parser){.lexer = {.text = tree->text, .next = tree->text, .error = error},
                  .tree = tree,
                  .error = error,
                  .max_depth = max_depth};
}

bool tree_parse(const char *text, Tree *tree, Error *error) {
  *tree = (Tree){0};
  int64_t length = count_characters(text, text + strlen(text));
  if (length > MAX_FORMULA_LENGTH)
    return MISTAKE(error, ((Position){text, text}), "a formula may have at most %d characters",
                   MAX_FORMULA_LENGTH);
  // No character yields more than two nodes or one name.
  Tree roomy = {
      .text = plain_copy(text, error),
      .nodes = allocate_zeroed((size_t)min64(2 * length + 1, MAX_NODES) * sizeof(Node), error),
      .names =
          allocate_zeroed((size_t)min64(length + 1, MAX_NAMES_WITH_LOCALS) * sizeof(Name), error)};
  Parser parser = start_parser(&roomy, SHALLOW_NESTING, error);
  if (is_sound(&parser) && !parse_statements(&parser, error) && parser.too_deep) {
    error_clear(error);
    parser = start_parser(&roomy, MAX_FORMULA_NESTING, error);
    on_large_stack(parse_statements, &parser, error);
  }
  if (is_sound(&parser)) {
    mark_indices(&roomy);
    *tree = roomy;
    roomy.text = NULL;
    tree->nodes = allocate_copy(roomy.nodes, (size_t)roomy.node_count * sizeof(Node), error);
    tree->names = allocate_copy(roomy.names, (size_t)roomy.name_count * sizeof(Name), error);
  }
  tree_free(&roomy);
  if (!is_sound(&parser)) tree_free(tree);
  return is_sound(&parser);
}

void tree_free(Tree *tree) {
  free(tree->text);
  free(tree->nodes);
  free(tree->names);
  *tree = (Tree){0};
}
