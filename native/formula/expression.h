// The grammar of values.
#pragma once

#include "formula/parser.h"

// Each returns its node, or NO_NODE after a mistake.
int parse_expression(Parser *parser);
// After a name: its value, a neighbour, or an element through `at`.
int parse_reading(Parser *parser, const Token *token);

// After "name.": reads "at(...)", and gives a node with that name and place that is yet to be
// added.
Node parse_at(Parser *parser, const Token *token, Op op);

// The operation of +=, -=, *= or /=, and else false.
bool is_compound_assignment(const Token *token, Op *op, const char **label);
