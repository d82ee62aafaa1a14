// Recursive descent, with Java's precedence. After a mistake the lexer gives only TOKEN_END, so
// every rule winds up by itself.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "formula/lexer.h"
#include "os/large_stack.h"
#include "os/memory.h"

#define MAX_NODES 4096
#define MAX_NAMES_WITH_LOCALS 512
// Deeper than this, the recursion could overflow what is left of the caller's stack.
#define SHALLOW_NESTING 8
#define ORDER_PRECEDENCE 4
#define MAX_INTEGER 1000000000
#define COUNT(array) (sizeof(array) / sizeof *(array))

typedef struct {
  const char *name;
  Op op;
  int arguments;
  Reduction reduction;
} Function;

#define AS_FUNCTION(name, text, arguments, expression) {text, OP_##name, arguments, 0},
static const Function FUNCTIONS[] = {{"conj", OP_CONJ, 1, 0},
                                     {"re", OP_RE, 1, 0},
                                     {"im", OP_IM, 1, 0},
                                     {"abs2", OP_ABS2, 1, 0},
                                     {"arg", OP_ARG, 1, 0},
                                     {"complex", OP_COMPLEX, 2, 0},
                                     {"clamp", OP_CLAMP, 3, 0},
                                     {"toRadians", OP_TO_RADIANS, 1, 0},
                                     {"toDegrees", OP_TO_DEGREES, 1, 0},
                                     {"index", OP_INDEX, 0, 0},
                                     {"mode", OP_MODE, 0, 0},
                                     {"size", OP_SIZE, 0, 0},
                                     {"rand", OP_RAND, 0, 0},
                                     {"randn", OP_RANDN, 0, 0},
                                     {"sum", OP_REDUCE, 1, REDUCE_SUM},
                                     {"minOf", OP_REDUCE, 1, REDUCE_MIN},
                                     {"maxOf", OP_REDUCE, 1, REDUCE_MAX},
                                     {"argmin", OP_REDUCE, 1, REDUCE_ARGMIN},
                                     {"argmax", OP_REDUCE, 1, REDUCE_ARGMAX},
                                     FORMULA_OPERATIONS(AS_FUNCTION)};

static const struct {
  const char *name;
  Op op;
  double value;
} CONSTANTS[] = {{"I", OP_IMAGINARY_UNIT, 0},
                 {"PI", OP_CONSTANT, PI},
                 {"INF", OP_CONSTANT, INFINITY},
                 {"NaN", OP_CONSTANT, NAN}};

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

typedef struct {
  Lexer lexer;
  Tree *tree;
  Error *error;
  int depth, max_depth, brackets, bound_names;
  bool too_deep, in_reduction, statement_reduces;
} Parser;

static int parse_expression(Parser *parser);

static bool is_sound(const Parser *parser) {
  return parser->error->status == STATUS_OK;
}

// Within brackets a line break is only white space.
static const Token *peek(Parser *parser) {
  Lexer *lexer = &parser->lexer;
  while (lexer->token.kind != TOKEN_END &&
         (!is_sound(parser) || (parser->brackets > 0 && lexer->token.kind == TOKEN_NEWLINE))) {
    lexer_advance(lexer);
  }
  return &lexer->token;
}

static Token take(Parser *parser) {
  Token token = *peek(parser);
  lexer_advance(&parser->lexer);
  return token;
}

static bool accept(Parser *parser, const char *text) {
  if (!token_is(peek(parser), text)) return false;
  take(parser);
  return true;
}

static void skip_newlines(Parser *parser) {
  while (peek(parser)->kind == TOKEN_NEWLINE) take(parser);
}

static void complain(Parser *parser, const char *expected) {
  const Token *token = peek(parser);
  if (token->kind == TOKEN_END || token->kind == TOKEN_NEWLINE) {
    MISTAKE(parser->error, token->position, "expected %s before the end of the line", expected);
  } else {
    MISTAKE(parser->error, token->position, "expected %s, found '%.*s'", expected,
            (int)min64(token->length, 40), token->start);
  }
}

static void close_bracket(Parser *parser, const char *bracket, const char *expected) {
  if (!accept(parser, bracket)) complain(parser, expected);
  parser->brackets--;
}

static Node node_of(Op op, Position position, const char *label, int a, int b) {
  return (Node){.op = op, .position = position, .label = label, .arguments = {a, b, NO_NODE}};
}

static int add_node(Parser *parser, Node node) {
  Tree *tree = parser->tree;
  if (tree->node_count == MAX_NODES)
    MISTAKE(parser->error, node.position, "a formula may have at most %d terms", MAX_NODES);
  if (!is_sound(parser)) return NO_NODE;
  tree->nodes[tree->node_count] = node;
  return tree->node_count++;
}

// Returns the name's index, or -1 after a mistake.
static int find_name(Parser *parser, const Token *token, bool declares_local) {
  Tree *tree = parser->tree;
  for (int i = 0; i < tree->name_count; i++) {
    if (!token_is(token, tree->names[i].text)) continue;
    if (declares_local)
      MISTAKE(parser->error, token->position, "'%s' is already in use", tree->names[i].text);
    return i;
  }
  bool reserved = token_is(token, "let");
  for (size_t i = 0; i < COUNT(CONSTANTS); i++) reserved |= token_is(token, CONSTANTS[i].name);
  if (reserved)
    MISTAKE(parser->error, token->position, "'%.*s' is reserved", token->length, token->start);
  if (token->length > MAX_NAME_LENGTH)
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
  memcpy(name->text, token->start, (size_t)token->length);
  return tree->name_count++;
}

static void parse_integer(Parser *parser, Node *node) {
  int sign = accept(parser, "-") ? -1 : 1;
  if (sign > 0) accept(parser, "+");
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

static int read_name(Parser *parser, const Token *token) {
  Node node = node_of(OP_LOAD, token->position, NULL, NO_NODE, NO_NODE);
  node.name = find_name(parser, token, false);
  if (node.name < 0) return NO_NODE;
  Name *name = &parser->tree->names[node.name];
  name->read = true;
  if (name->local) node.op = OP_LOCAL;
  if (name->assigned_reduction) {
    MISTAKE(parser->error, node.position,
            "'%s' holds a reduction's result, which only a later formula can use", name->text);
  }
  if (accept(parser, "[")) {
    if (name->local)
      MISTAKE(parser->error, node.position, "'%s' is a let value, which has no neighbours",
              name->text);
    parser->brackets++;
    do parse_integer(parser, &node);
    while (accept(parser, ","));
    close_bracket(parser, "]", "',' or ']'");
  }
  return add_node(parser, node);
}

static int finish_reduction(Parser *parser, Node node) {
  Tree *tree = parser->tree;
  if (accept(parser, ",")) parse_integer(parser, &node);
  const Node *first = tree->reduction == NO_NODE ? &node : &tree->nodes[tree->reduction];
  if (first->integer_count != node.integer_count || first->integers[0] != node.integers[0]) {
    MISTAKE(parser->error, node.position,
            "the reductions of one formula must all be whole or all name the same axis");
  }
  parser->in_reduction = false;
  parser->statement_reduces = true;
  int index = add_node(parser, node);
  if (tree->reduction == NO_NODE) tree->reduction = index;
  return index;
}

static int parse_call(Parser *parser, const Token *token) {
  const Function *function = FUNCTIONS;
  while (function < FUNCTIONS + COUNT(FUNCTIONS) && !token_is(token, function->name)) function++;
  if (function == FUNCTIONS + COUNT(FUNCTIONS)) {
    MISTAKE(parser->error, token->position, "there is no function '%.*s'",
            (int)min64(token->length, 40), token->start);
    return NO_NODE;
  }
  Node node = node_of(function->op, token->position, function->name, NO_NODE, NO_NODE);
  node.reduction = function->reduction;
  if (node.op == OP_REDUCE && parser->in_reduction) {
    MISTAKE(parser->error, node.position,
            "a reduction's result cannot be used in another reduction");
  }
  parser->in_reduction |= node.op == OP_REDUCE;
  parser->tree->draws_random |= node.op == OP_RAND || node.op == OP_RANDN;
  parser->brackets++;
  if (node.op == OP_INDEX || node.op == OP_MODE || node.op == OP_SIZE) parse_integer(parser, &node);
  for (int i = 0; i < function->arguments; i++) {
    if (i > 0 && !accept(parser, ",")) complain(parser, "',' and another argument");
    node.arguments[i] = parse_expression(parser);
  }
  int index = node.op == OP_REDUCE ? finish_reduction(parser, node) : add_node(parser, node);
  close_bracket(parser, ")", "')'");
  return index;
}

static int parse_primary(Parser *parser) {
  if (accept(parser, "(")) {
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
  Node node = node_of(OP_CONSTANT, token.position, NULL, NO_NODE, NO_NODE);
  node.constant = token.number;
  if (token.kind == TOKEN_NUMBER) return add_node(parser, node);
  if (accept(parser, "(")) return parse_call(parser, &token);
  for (size_t i = 0; i < COUNT(CONSTANTS); i++) {
    if (!token_is(&token, CONSTANTS[i].name)) continue;
    node.op = CONSTANTS[i].op;
    node.constant = CONSTANTS[i].value;
    return add_node(parser, node);
  }
  return read_name(parser, &token);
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
  if (accept(parser, "+")) return parse_nested(parser, parse_unary);
  bool negates = accept(parser, "-");
  if (!negates && !accept(parser, "!")) return parse_primary(parser);
  return add_node(parser, node_of(negates ? OP_NEGATE : OP_NOT, at, negates ? "-" : "!",
                                  parse_nested(parser, parse_unary), NO_NODE));
}

// a < b <= c means a < b && b <= c, with b computed once.
static int parse_binary(Parser *parser, int least_precedence) {
  int left = parse_unary(parser);
  for (int compared = NO_NODE;;) {
    const Operator *found = OPERATORS;
    while (found < OPERATORS + COUNT(OPERATORS) && !token_is(peek(parser), found->symbol)) found++;
    if (found == OPERATORS + COUNT(OPERATORS) || found->precedence < least_precedence) return left;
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
  if (!accept(parser, "?")) return condition;
  node.arguments[1] = parse_expression(parser);
  skip_newlines(parser);
  if (!accept(parser, ":")) complain(parser, "':'");
  node.arguments[2] = parse_expression(parser);
  return add_node(parser, node);
}

static int parse_expression(Parser *parser) {
  return parse_nested(parser, parse_choice);
}

static int parse_assigned_value(Parser *parser, const Token *target, bool declares) {
  for (const Operator *compound = OPERATORS; !declares && compound < OPERATORS + COUNT(OPERATORS);
       compound++) {
    if (!compound->assignment || !token_is(peek(parser), compound->assignment)) continue;
    int old = read_name(parser, target);
    Position at = take(parser).position;
    return add_node(parser,
                    node_of(compound->op, at, compound->assignment, old, parse_expression(parser)));
  }
  if (!accept(parser, "=")) complain(parser, "'='");
  return parse_expression(parser);
}

static void parse_statement(Parser *parser) {
  bool declares = accept(parser, "let");
  if (peek(parser)->kind != TOKEN_NAME) complain(parser, "a name to assign to");
  Token target = take(parser);
  parser->statement_reduces = false;
  Node node = node_of(OP_STORE, target.position, NULL,
                      parse_assigned_value(parser, &target, declares), NO_NODE);
  node.name = is_sound(parser) ? find_name(parser, &target, declares) : -1;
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
  TokenKind next = peek(parser)->kind;
  if (next != TOKEN_END && next != TOKEN_NEWLINE && !token_is(peek(parser), ";"))
    complain(parser, "an operator or the end of the statement");
}

static bool parse_statements(void *context, Error *error) {
  Parser *parser = context;
  const Tree *tree = parser->tree;
  lexer_advance(&parser->lexer);
  while (peek(parser)->kind != TOKEN_END) {
    skip_newlines(parser);
    if (peek(parser)->kind != TOKEN_END && !accept(parser, ";")) parse_statement(parser);
  }
  bool assigns = false;
  for (int i = 0; i < tree->name_count; i++)
    assigns |= tree->names[i].assigned && !tree->names[i].local;
  if (!assigns) MISTAKE(error, peek(parser)->position, "the formula assigns to no array");
  return is_sound(parser);
}

static Parser start_parser(const char *text, Tree *tree, int max_depth, Error *error) {
  *tree = (Tree){.nodes = tree->nodes, .names = tree->names, .reduction = NO_NODE};
  return (Parser){.lexer = {.next = text, .line_start = text, .line = 1, .error = error},
                  .tree = tree,
                  .error = error,
                  .max_depth = max_depth};
}

static void *copy_of(const void *items, size_t bytes, Error *error) {
  void *copy = allocate_zeroed(bytes, error);
  return copy ? memcpy(copy, items, bytes) : NULL;
}

bool tree_parse(const char *text, Tree *tree, Error *error) {
  *tree = (Tree){0};
  int64_t length = (int64_t)strlen(text);
  if (length > MAX_FORMULA_LENGTH)
    return MISTAKE(error, ((Position){1, 1}), "a formula may have at most %d characters",
                   MAX_FORMULA_LENGTH);
  // No character yields more than two nodes or one name.
  Tree roomy = {
      .nodes = allocate_zeroed((size_t)min64(2 * length + 1, MAX_NODES) * sizeof(Node), error),
      .names =
          allocate_zeroed((size_t)min64(length + 1, MAX_NAMES_WITH_LOCALS) * sizeof(Name), error)};
  Parser parser = start_parser(text, &roomy, SHALLOW_NESTING, error);
  if (!parse_statements(&parser, error) && parser.too_deep) {
    error_clear(error);
    parser = start_parser(text, &roomy, MAX_FORMULA_NESTING, error);
    on_large_stack(parse_statements, &parser, error);
  }
  if (is_sound(&parser)) {
    *tree = roomy;
    tree->nodes = copy_of(roomy.nodes, (size_t)roomy.node_count * sizeof(Node), error);
    tree->names = copy_of(roomy.names, (size_t)roomy.name_count * sizeof(Name), error);
  }
  tree_free(&roomy);
  if (!is_sound(&parser)) tree_free(tree);
  return is_sound(&parser);
}

void tree_free(Tree *tree) {
  free(tree->nodes);
  free(tree->names);
  *tree = (Tree){0};
}
