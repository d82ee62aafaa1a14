// A kernel while steps are added to it: which can join, and which cannot.
#pragma once

#include "runtime/compiler/graph/graph.h"

// All zeros up to `views` is an empty one.
typedef struct {
  Lines lines;
  const FormulaArguments *reduces_lines;  // the shape of a map that does
  bool needs_lines;
  int view_count, parameters, instructions, transforms, tables, reductions, indexing_count;
  View views[MAX_KERNEL_PARAMETERS];  // is_written and is_late say whether any step's is
  const Indexing *indexings[MAX_KERNEL_INDEXINGS];
} Draft;

typedef enum {
  FIT_NONE,
  FIT_BESIDE,   // it could join, but would save only its launch
  FIT_SHARING,  // some of its data would stay in registers
} Fit;

void draft_clear(Draft *draft);
Fit draft_fit(const Draft *draft, const Graph *graph, const Step *step);
void draft_add(Draft *draft, const Graph *graph, const Step *step);

// Whether `moved` reads neighbours of `dense` along the lines, which threads can show each other.
bool reads_along(const Lines *lines, const View *dense, const View *moved);

// Why the step fits no kernel even by itself, or NULL.
const char *why_step_fits_nowhere(const Graph *graph, const Step *step);
