#include "formula/expression.h"

#include <math.h>

#include "formula/vocabulary.h"

#define ORDER_PRECEDENCE 4
#define MAX_INTEGER 1000000000
#define EULERS_NUMBER 2.71828182845904523536

typedef struct {
  const char *symbol, *assignment;
  int precedence;
  Op op;
  bool swapped;
} Operator;

static const Operator OPERATORS[] = {
    {"||", NULL, 1, OP_OR, false},      {"&&", NULL, 2, OP_AND, false},
    {"==", NULL, 3, OP_EQUAL, false},   {"!=", NULL, 3, OP_NOT_EQUAL, false},
    {"<", NULL, 4, OP_LESS, false},     {"<=", NULL, 4, OP_LESS_OR_EQUAL, false},
    {">", NULL, 4, OP_LESS, true},      {">=", NULL, 4, OP_LESS_OR_EQUAL, true},
    {"+", "+=", 5, OP_ADD, false},      {"-", "-=", 5, OP_SUBTRACT, false},
    {"*", "*=", 6, OP_MULTIPLY, false}, {"/", "/=", 6, OP_DIVIDE, false},
    {"%", NULL, 6, OP_REMAINDER, false}};

bool is_compound_assignment(const Token *token, Op *op, const char **label) {
  for (const Operator *found = OPERATORS; found < OPERATORS + COUNT_OF(OPERATORS); found++) {
    if (!found->assignment || !token_is(token, found->assignment)) continue;
    *op = found->op;
    *label = found->assignment;
    return true;
  }
  return false;
}

static void parse_integer(Parser *parser, Node *node) {
  int sign = accept_token(parser, "-") ? -1 : 1;
  if (sign > 0) accept_token(parser, "+");
  const Token *token = peek(parser);
  if (token->kind != TOKEN_NUMBER || token->number != floor(token->number) ||
      token->number > MAX_INTEGER) {
    complain(parser, "a whole number of at most 10^9");
  } else if (node->integer_count == MAX_RANK) {
    MISTAKE(parser->error, token->position, "an array has at most %d axes", MAX_RANK);
  } else {
    node->integers[node->integer_count++] = sign * (int32_t)take(parser).number;
  }
}

static void parse_offsets(Parser *parser, const Name *name, Node *node) {
  parser->brackets++;
  do {
    if (peek(parser)->kind == TOKEN_NAME || token_is(peek(parser), "(")) {
      MISTAKE(parser->error, peek(parser)->position,
              "[] takes a neighbour's offsets, which are whole numbers; for the element at an "
              "index write %s.at(...)",
              name->text);
    }
    parse_integer(parser, node);
  } while (accept_token(parser, ","));
  close_bracket(parser, "]", "',' or ']'");
}

// For a name that is not a let value. `use` completes "..., which ".
static Node node_of_bound(Parser *parser, const Token *token, Op op, const char *use) {
  Node node = node_of(op, token->position, NULL, NO_NODE, NO_NODE);
  node.name = find_name(parser, token, false);
  if (node.name >= 0 && parser->tree->names[node.name].local)
    MISTAKE(parser->error, node.position, "'%.*s' is a let value, which %s", TOKEN_TEXT(token),
            use);
  return node;
}

static void refuse_member(Parser *parser, const Token *owner) {
  if (peek(parser)->kind != TOKEN_NAME) complain(parser, "at(...)");
  Token member = take(parser);
  const char *meant = token_is(peek(parser), "(") ? function_meant(&member) : value_meant(&member);
  const char *advice = meant                     ? "; write just "
                       : token_is(owner, "Math") ? ""
                                                 : "; only at(...) may follow an array's name";
  MISTAKE(parser->error, owner->position, "there is no '%.*s.%.*s'%s%s", TOKEN_TEXT(owner),
          TOKEN_TEXT(&member), advice, meant ? meant : "");
}

Node parse_at(Parser *parser, const Token *token, Op op) {
  if (!accept_token(parser, "at")) refuse_member(parser, token);
  Node place = node_of_bound(parser, token, OP_PLACE, "has no other elements");
  Node node = node_of(op, token->position, "at", NO_NODE, NO_NODE);
  place.label = node.label;
  node.name = place.name;
  if (!accept_token(parser, "(")) complain(parser, "'('");
  parser->brackets++;
  for (bool more = !token_is(peek(parser), ")"); more; more = accept_token(parser, ",")) {
    place.arguments[0] = parse_expression(parser);
    place.arguments[1] = node.arguments[0];
    place.integer_count = ++node.integer_count;
    node.arguments[0] = add_node(parser, place);
  }
  close_bracket(parser, ")", "',' or ')'");
  return node;
}

int parse_reading(Parser *parser, const Token *token) {
  if (accept_token(parser, ".")) return add_node(parser, parse_at(parser, token, OP_GATHER));
  bool shifted = accept_token(parser, "[");
  Node node = shifted ? node_of_bound(parser, token, OP_LOAD, "has no neighbours")
                      : node_of(OP_LOAD, token->position, NULL, NO_NODE, NO_NODE);
  if (!shifted) node.name = find_name(parser, token, false);
  if (node.name < 0) return NO_NODE;
  const Name *name = &parser->tree->names[node.name];
  if (name->local) node.op = OP_LOCAL;
  if (name->assigned_reduction) {
    MISTAKE(parser->error, node.position,
            "'%s' holds a reduction's result, which only a later formula can use", name->text);
  }
  if (shifted) parse_offsets(parser, name, &node);
  // It stands if the statement turns out to reduce.
  node.per_output = !shifted && !parser->in_reduction;
  return add_node(parser, node);
}

static bool has_axes_of(const Node *node, const Node *other) {
  for (int i = 0; i < other->integer_count; i++) {
    bool has = false;
    for (int k = 0; k < node->integer_count; k++) has |= node->integers[k] == other->integers[i];
    if (!has) return false;
  }
  return node->integer_count == other->integer_count;
}

static int finish_reduction(Parser *parser, Node node) {
  Tree *tree = parser->tree;
  while (accept_token(parser, ",")) parse_integer(parser, &node);
  if (tree->reduction != NO_NODE && !has_axes_of(&node, &tree->nodes[tree->reduction])) {
    MISTAKE(parser->error, node.position,
            "the reductions of one formula must all be whole or all name the same axis or axes");
  }
  parser->in_reduction = false;
  parser->statement_reduces = true;
  int index = add_node(parser, node);
  if (tree->reduction == NO_NODE) tree->reduction = index;
  return index;
}

static int parse_table_call(Parser *parser, const Token *token) {
  Node node = node_of_bound(parser, token, OP_TABLE, "cannot be called; write products with *");
  parser->brackets++;
  for (bool more = !token_is(peek(parser), ")"); more; more = accept_token(parser, ",")) {
    if (node.integer_count == MAX_ARGUMENTS) {
      MISTAKE(parser->error, node.position, "no function or table takes more than %d arguments",
              MAX_ARGUMENTS);
      break;
    }
    node.arguments[node.integer_count++] = parse_expression(parser);
  }
  close_bracket(parser, ")", "',' or ')'");
  return add_node(parser, node);
}

static void refuse_missing_argument(Parser *parser, const Node *node) {
  if ((node->op == OP_MIN || node->op == OP_MAX) && token_is(peek(parser), ")")) {
    MISTAKE(parser->error, node->position,
            "'%s' compares two values; over an array's elements write %sOf(...)", node->label,
            node->label);
  }
  complain(parser, "',' and another argument");
}

static int parse_call(Parser *parser, const Token *token, const Function *function) {
  Node node = node_of(function->op, token->position, function->name, NO_NODE, NO_NODE);
  node.reduction = function->reduction;
  if (node_reduces(&node) && parser->in_reduction) {
    MISTAKE(parser->error, node.position,
            "a reduction's result cannot be used in another reduction");
  }
  parser->in_reduction |= node_reduces(&node);
  parser->tree->draws_random |= node.op == OP_RAND || node.op == OP_RANDN;
  parser->brackets++;
  if (node.op == OP_INDEX || node.op == OP_MODE || node.op == OP_SIZE) parse_integer(parser, &node);
  for (int i = 0; i < function->arguments; i++) {
    if (i > 0 && !accept_token(parser, ",")) refuse_missing_argument(parser, &node);
    node.arguments[i] = parse_expression(parser);
  }
  int index = node_reduces(&node) ? finish_reduction(parser, node) : add_node(parser, node);
  close_bracket(parser, ")", "')'");
  return index;
}

static int add_constant(Parser *parser, const Token *token, Op op, double value) {
  Node node = node_of(op, token->position, NULL, NO_NODE, NO_NODE);
  node.constant = value;
  return add_node(parser, node);
}

// After "Math.".
static int parse_math(Parser *parser, const Token *owner) {
  const Token member = *peek(parser);
  if (accept_token(parser, "E")) return add_constant(parser, owner, OP_CONSTANT, EULERS_NUMBER);
  if (accept_token(parser, "PI")) return add_constant(parser, owner, OP_CONSTANT, PI);
  const Function *function = member.kind == TOKEN_NAME ? find_function(&member) : NULL;
  if (!function) return add_node(parser, parse_at(parser, owner, OP_GATHER));
  take(parser);
  if (!accept_token(parser, "(")) complain(parser, "'('");
  return parse_call(parser, &member, function);
}

static int parse_primary(Parser *parser) {
  if (accept_token(parser, "(")) {
    parser->brackets++;
    int inner = parse_expression(parser);
    close_bracket(parser, ")", "')'");
    return inner;
  }
  if (peek(parser)->kind != TOKEN_NUMBER && peek(parser)->kind != TOKEN_NAME) {
    complain(parser, "a value");
    return NO_NODE;
  }
  Token token = take(parser);
  if (token.kind == TOKEN_NUMBER) return add_constant(parser, &token, OP_CONSTANT, token.number);
  if (token_is(&token, "Math") && accept_token(parser, ".")) return parse_math(parser, &token);
  if (accept_token(parser, "(")) {
    const Function *function = find_function(&token);
    return function ? parse_call(parser, &token, function) : parse_table_call(parser, &token);
  }
  const Constant *constant = find_constant(&token);
  return constant ? add_constant(parser, &token, constant->op, constant->value)
                  : parse_reading(parser, &token);
}

static int parse_nested(Parser *parser, int (*rule)(Parser *)) {
  if (parser->depth > parser->max_depth) {
    parser->too_deep = true;
    MISTAKE(parser->error, peek(parser)->position, "a formula may nest at most %d deep",
            MAX_FORMULA_NESTING);
    return NO_NODE;
  }
  parser->depth++;
  int node = rule(parser);
  parser->depth--;
  return node;
}

// Where a value is still owed, a statement goes on past a line break.
static int parse_unary(Parser *parser) {
  skip_newlines(parser);
  Position at = peek(parser)->position;
  if (accept_token(parser, "+")) return parse_nested(parser, parse_unary);
  bool negates = accept_token(parser, "-");
  if (!negates && !accept_token(parser, "!")) return parse_primary(parser);
  return add_node(parser, node_of(negates ? OP_NEGATE : OP_NOT, at, negates ? "-" : "!",
                                  parse_nested(parser, parse_unary), NO_NODE));
}

// a < b <= c means a < b && b <= c, with b computed once.
static int parse_binary(Parser *parser, int least_precedence) {
  int left = parse_unary(parser);
  for (int compared = NO_NODE;;) {
    const Operator *found = OPERATORS;
    while (found < OPERATORS + COUNT_OF(OPERATORS) && !token_is(peek(parser), found->symbol))
      found++;
    if (found == OPERATORS + COUNT_OF(OPERATORS) || found->precedence < least_precedence)
      return left;
    Position at = take(parser).position;
    int right = parse_binary(parser, found->precedence + 1);
    bool orders = found->precedence == ORDER_PRECEDENCE;
    bool chains = orders && compared != NO_NODE;
    int first = chains ? compared : left;
    int node =
        add_node(parser, node_of(found->op, at, found->symbol, found->swapped ? right : first,
                                 found->swapped ? first : right));
    left = chains ? add_node(parser, node_of(OP_AND, at, found->symbol, left, node)) : node;
    compared = orders ? right : NO_NODE;
  }
}

static int parse_choice(Parser *parser) {
  int condition = parse_binary(parser, 1);
  Node node = node_of(OP_SELECT, peek(parser)->position, "?:", condition, NO_NODE);
  if (!accept_token(parser, "?")) return condition;
  node.arguments[1] = parse_expression(parser);
  skip_newlines(parser);
  if (!accept_token(parser, ":")) complain(parser, "':'");
  node.arguments[2] = parse_expression(parser);
  return add_node(parser, node);
}

int parse_expression(Parser *parser) {
  return parse_nested(parser, parse_choice);
}
