// Makes trees, and works out what follows from their nodes.
#pragma once

#include <stdatomic.h>

#include "formula/syntax.h"

// Texts that stand before a formula's own. The list may grow while it is read.
typedef struct Definitions {
  _Atomic(struct Definitions *) next;
  char *text;
} Definitions;

// Checks one more text of definitions, and gives it and its text for free(). `earlier` may be NULL.
Definitions *definitions_parse(const Definitions *earlier, const char *text, Error *error);
// The definitions may be NULL, and outlive the tree.
bool tree_parse(const Definitions *definitions, const char *text, Tree *tree, Error *error);
// For a tree that has its nodes, and names with nothing but their text and first use.
void tree_note_uses(Tree *tree);
void tree_free(Tree *tree);
