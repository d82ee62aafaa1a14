// The grammar of names: calls, components, neighbours and `at`.
#include "formula/expression.h"
#include "formula/vocabulary.h"

#define EULERS_NUMBER 2.71828182845904523536

int add_reading(Parser *parser, const Token *token) {
  const Symbol *symbol = find_symbol(parser, token, false);
  if (symbol && symbol->first_use && !parser->is_given && !parser->is_trial) {
    parser->tree->needs_stages = true;
    if (!symbol->first_use->text) *symbol->first_use = token->position;
  }
  if (symbol) return symbol->node;
  Node node = node_of(OP_LOAD, token->position, NULL, NO_NODE, NO_NODE);
  node.name = find_name(parser, token);
  if (node.name != NO_NAME && parser->bodies == 0 && !parser->is_given)
    parser->tree->names[node.name].is_taken = true;
  // It stands if the statement turns out to reduce.
  node.per_output = !parser->in_reduction;
  return add_node(parser, node);
}

// A bound name that has just been read is taken back, so that the node reaches its array directly.
static void set_source(Parser *parser, Node *node, int argument, int value) {
  Tree *tree = parser->tree;
  const Node *read = value == NO_NODE ? NULL : &tree->nodes[value];
  if (read && read->op == OP_LOAD && read->integer_count == 0) {
    node->name = read->name;
    tree->node_count--;
  } else {
    node->arguments[argument] = value;
  }
}

static int parse_neighbour(Parser *parser, const Token *token, int value) {
  Node node = node_of(OP_NEIGHBOUR, token->position, NULL, NO_NODE, NO_NODE);
  set_source(parser, &node, 0, value);
  if (node.name != NO_NAME) node.op = OP_LOAD;
  parser->brackets++;
  do {
    if (peek(parser)->kind == TOKEN_NAME || token_is(peek(parser), "(")) {
      MISTAKE(parser->error, peek(parser)->position,
              "[] takes a neighbour's offsets, which are whole numbers; for the element at an "
              "index write %.*s.at(...)",
              TOKEN_TEXT(token));
    }
    parse_integer(parser, &node);
  } while (accept_token(parser, ","));
  close_bracket(parser, "]", "',' or ']'");
  return add_node(parser, node);
}

static void refuse_member(Parser *parser, const Token *owner) {
  if (peek(parser)->kind != TOKEN_NAME) complain(parser, "at(...)");
  Token member = take(parser);
  const char *meant = token_is(peek(parser), "(") ? function_meant(&member) : value_meant(&member);
  const char *advice = meant ? "; write just "
                       : token_is(owner, "Math")
                           ? ""
                           : "; only at(...) or a component may follow an array's name";
  MISTAKE(parser->error, owner->position, "there is no '%.*s.%.*s'%s%s", TOKEN_TEXT(owner),
          TOKEN_TEXT(&member), advice, meant ? meant : "");
}

void parse_at(Parser *parser, const Token *token, Node *node) {
  if (!accept_token(parser, "at")) refuse_member(parser, token);
  Node place = node_of(OP_PLACE, token->position, node->label = "at", NO_NODE, NO_NODE);
  place.name = node->name;
  if (!accept_token(parser, "(")) complain(parser, "'('");
  parser->brackets++;
  for (bool more = !token_is(peek(parser), ")"); more; more = accept_token(parser, ",")) {
    place.arguments[0] = parse_expression(parser);
    place.arguments[1] = node->arguments[0];
    place.integer_count = ++node->integer_count;
    node->arguments[0] = add_node(parser, place);
  }
  close_bracket(parser, ")", "',' or ')'");
}

bool parse_components(Parser *parser, Node *node) {
  for (;;) {
    bool has_dot = accept_token(parser, ".");
    const Token *token = peek(parser);
    bool is_letter =
        has_dot && (token_is(token, "x") || token_is(token, "y") || token_is(token, "z"));
    if (!is_letter && (has_dot || token->kind != TOKEN_COMPONENT)) return has_dot;
    if (node->component_count == 2 || (!is_letter && token->number >= MAX_COMPONENTS)) {
      MISTAKE(parser->error, token->position,
              "components are numbered 0 to %d, along at most two axes", MAX_COMPONENTS - 1);
      return false;
    }
    node->components[node->component_count++] =
        is_letter ? *token->position.at - 'x' : (int)token->number;
    take(parser);
  }
}

int parse_suffixes(Parser *parser, const Token *token, int value) {
  while (is_sound(parser)) {
    Node node = node_of(OP_COMPONENT, token->position, NULL, value, NO_NODE);
    bool has_dot = parse_components(parser, &node);
    if (node.component_count > 0) value = add_node(parser, node);
    if (has_dot) {
      node = node_of(OP_GATHER, token->position, NULL, NO_NODE, NO_NODE);
      set_source(parser, &node, 1, value);
      parse_at(parser, token, &node);
      value = add_node(parser, node);
    } else if (accept_token(parser, "[")) {
      value = parse_neighbour(parser, token, value);
    } else {
      break;
    }
  }
  return value;
}

// A name that is no function yet may turn out to be a table, or one of the late functions.
static int parse_open_call(Parser *parser, const Token *token) {
  Node node = node_of(OP_TABLE, token->position, NULL, NO_NODE, NO_NODE);
  node.name = find_name(parser, token);
  if (node.name == NO_NAME) return NO_NODE;
  Name *name = &parser->tree->names[node.name];
  bool is_late = find_late_function(name->text);
  name->is_taken |= !is_late && parser->bodies == 0 && !parser->is_given;
  if (!is_late && find_symbol(parser, token, false))
    MISTAKE(parser->error, node.position,
            "'%s' is a let value, which cannot be called; write products with *", name->text);
  node.integer_count =
      parse_arguments(parser, token, node.arguments, is_late ? MAX_COMPONENTS : MAX_ARGUMENTS);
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
  const bool was_in_reduction = parser->in_reduction;
  node.reduction = function->reduction;
  parser->tree->needs_stages |= node_reduces(&node) && was_in_reduction;
  parser->in_reduction |= node_reduces(&node);
  parser->brackets++;
  if (node.op == OP_INDEX || node.op == OP_MODE || node.op == OP_SIZE) parse_integer(parser, &node);
  for (int i = 0; i < function->arguments; i++) {
    if (i > 0 && !accept_token(parser, ",")) refuse_missing_argument(parser, &node);
    node.arguments[i] = parse_expression(parser);
  }
  while ((node.op == OP_MIN || node.op == OP_MAX || node.op == OP_HYPOT) &&
         accept_token(parser, ",")) {
    node.arguments[0] = add_node(parser, node);
    node.arguments[1] = parse_expression(parser);
  }
  while (node_reduces(&node) && accept_token(parser, ",")) parse_integer(parser, &node);
  parser->in_reduction = was_in_reduction;
  parser->statement_reduces |= node_reduces(&node);
  close_bracket(parser, ")", "')'");
  return add_node(parser, node);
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
  if (!function && !token_is(&member, "floorMod")) {
    Node node = node_of(OP_GATHER, owner->position, NULL, NO_NODE, NO_NODE);
    set_source(parser, &node, 1, add_reading(parser, owner));
    parse_at(parser, owner, &node);
    return add_node(parser, node);
  }
  take(parser);
  if (!accept_token(parser, "(")) complain(parser, "'('");
  return function ? parse_call(parser, &member, function) : parse_open_call(parser, &member);
}

int parse_name(Parser *parser, const Token *token) {
  if (token_is(token, "Math") && accept_token(parser, ".")) return parse_math(parser, token);
  if (accept_token(parser, "(")) {
    if (find_symbol(parser, token, true)) return parse_defined_call(parser, token);
    const Function *function = find_function(token);
    return function ? parse_call(parser, token, function) : parse_open_call(parser, token);
  }
  const Constant *constant = find_constant(token);
  return constant ? add_constant(parser, token, constant->op, constant->value)
                  : add_reading(parser, token);
}
