// The grammar: values in expression.c, names and calls in reference.c, statements in statement.c
// and functions in definition.c. Each rule returns its node, or NO_NODE after a mistake.
#pragma once

#include "formula/parser.h"

int parse_expression(Parser *parser);
// Adds an optionally signed whole number to the node's.
void parse_integer(Parser *parser, Node *node);
// After '(': the arguments and the ')'. Gives their count.
int parse_arguments(Parser *parser, const Token *callee, int *arguments, int most);
// The operation of +=, -=, *= or /=, and else false.
bool is_compound_assignment(const Token *token, Op *op, const char **label);

// After a name: its value, or a call.
int parse_name(Parser *parser, const Token *token);
// The present value of a let or a bound name.
int add_reading(Parser *parser, const Token *token);
// Any components, neighbours and `at` that follow a value. `token` starts it.
int parse_suffixes(Parser *parser, const Token *token, int value);
// Adds the components that follow to the node's. Returns whether a '.' followed those.
bool parse_components(Parser *parser, Node *node);
// After "name.": reads "at(...)" into the node's first argument.
void parse_at(Parser *parser, const Token *token, Node *node);

void parse_text(Parser *parser, const char *text);
// Up to the text's end, or in a body to its "return".
void parse_statements(Parser *parser);

// After "let name(".
void parse_definition(Parser *parser, const Token *name);
// After "name(": writes the function's body out.
int parse_defined_call(Parser *parser, const Token *token);
