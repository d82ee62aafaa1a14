#include "formula/expression.h"

#include <math.h>

#define ORDER_PRECEDENCE 4
#define MAX_INTEGER 1000000000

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

void parse_integer(Parser *parser, Node *node) {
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

int parse_arguments(Parser *parser, const Token *callee, int *arguments, int most) {
  int count = 0;
  parser->brackets++;
  for (bool more = !token_is(peek(parser), ")"); more; more = accept_token(parser, ",")) {
    if (count == most) {
      MISTAKE(parser->error, callee->position, "'%.*s' can take at most %d arguments",
              TOKEN_TEXT(callee), most);
      break;
    }
    arguments[count++] = parse_expression(parser);
  }
  close_bracket(parser, ")", "',' or ')'");
  return count;
}

static int parse_primary(Parser *parser) {
  Token token = *peek(parser);
  if (accept_token(parser, "(")) {
    parser->brackets++;
    int inner = parse_expression(parser);
    close_bracket(parser, ")", "')'");
    return parse_suffixes(parser, &token, inner);
  }
  if (token.kind != TOKEN_NUMBER && token.kind != TOKEN_NAME) complain(parser, "a value");
  take(parser);
  if (token.kind == TOKEN_NAME) return parse_suffixes(parser, &token, parse_name(parser, &token));
  Node number = node_of(OP_CONSTANT, token.position, NULL, NO_NODE, NO_NODE);
  number.constant = token.number;
  return add_node(parser, number);
}

static int parse_nested(Parser *parser, int (*rule)(Parser *)) {
  if (parser->depth > parser->max_depth) {
    refuse_depth(parser);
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
