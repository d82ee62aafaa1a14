// The grammar of functions. A body's text is parsed again at each call.
#include "formula/expression.h"

#define MAX_PARAMETERS 16

// Binds each to its argument, or with none to a stand-in. Gives their count.
static int parse_parameters(Parser *parser, const int *arguments) {
  int count = 0;
  parser->brackets++;
  for (bool more = !token_is(peek(parser), ")"); more && is_sound(parser);
       more = accept_token(parser, ",")) {
    if (peek(parser)->kind != TOKEN_NAME) complain(parser, "a parameter's name");
    Token name = take(parser);
    if (count == MAX_PARAMETERS)
      MISTAKE(parser->error, name.position, "a definition may have at most %d parameters",
              MAX_PARAMETERS);
    int value = arguments && is_sound(parser) ? arguments[count] : NO_NODE;
    declare(parser, (Symbol){name, .node = add_node(parser, node_of(OP_LET, name.position, NULL,
                                                                    value, NO_NODE))});
    count++;
  }
  close_bracket(parser, ")", "',' or ')'");
  return count;
}

static int parse_result(Parser *parser) {
  if (!accept_token(parser, "=")) complain(parser, "'='");
  skip_newlines(parser);
  if (!accept_token(parser, "{")) return parse_expression(parser);
  // Blocks can nest with no expression between them.
  if (parser->depth++ > parser->max_depth) refuse_depth(parser);
  parse_statements(parser);
  parser->depth--;
  if (!accept_token(parser, "return")) complain(parser, "'return' and the definition's value");
  int value = parse_expression(parser);
  do skip_newlines(parser);
  while (accept_token(parser, ";"));
  if (!accept_token(parser, "}")) complain(parser, "'}'");
  return value;
}

// From the function's first parameter on. It sees what could be seen where it was defined.
static int parse_body(Parser *parser, int function, const int *arguments) {
  const int latest = parser->latest;
  const int outside = parser->outside;
  const int brackets = parser->brackets;
  parser->latest = function;
  parser->outside = (int)parser->symbols.count;
  parser->brackets = 0;
  parser->bodies++;
  LIST_AT(parser->symbols, Symbol, function - 1)->is_running = true;
  int count = parse_parameters(parser, arguments);
  LIST_AT(parser->symbols, Symbol, function - 1)->parameters = count;
  int value = parse_result(parser);
  LIST_AT(parser->symbols, Symbol, function - 1)->is_running = false;
  parser->symbols.count = parser->outside;
  parser->bodies--;
  parser->brackets = brackets;
  parser->outside = outside;
  parser->latest = latest;
  return value;
}

void parse_definition(Parser *parser, const Token *name) {
  Tree *tree = parser->tree;
  const Tree before = *tree;
  const bool was_trial = parser->is_trial;
  int function = declare(parser, (Symbol){*name, .node = NO_NODE, .head = parser->lexer});
  parser->is_trial = true;
  if (function) parse_body(parser, function, NULL);
  parser->is_trial = was_trial;
  tree->node_count = before.node_count;
  tree->name_count = before.name_count;
  tree->needs_stages = before.needs_stages;
}

int parse_defined_call(Parser *parser, const Token *token) {
  int arguments[MAX_PARAMETERS];
  int count = parse_arguments(parser, token, arguments, MAX_PARAMETERS);
  const Symbol *function = find_symbol(parser, token, true);
  if (function->is_running) {
    MISTAKE(parser->error, token->position, "'%.*s' calls itself, which a definition cannot do",
            TOKEN_TEXT(token));
  } else if (count != function->parameters) {
    MISTAKE(parser->error, token->position, "'%.*s' needs %d argument%s, given %d",
            TOKEN_TEXT(token), function->parameters, function->parameters == 1 ? "" : "s", count);
  }
  int value = NO_NODE;
  if (!parser->is_trial && is_sound(parser)) {
    const Lexer resumed = parser->lexer;
    parser->lexer = function->head;
    parser->lexer.caller = parser->lexer.token.position.caller =
        keep_position(parser, token->position);
    value =
        parse_body(parser, (int)(function - LIST_AT(parser->symbols, Symbol, 0)) + 1, arguments);
    parser->lexer = resumed;
  }
  parser->tree->needs_stages = true;
  return add_node(parser, node_of(OP_LET, token->position, NULL, value, NO_NODE));
}
