#pragma once

#include "runtime/compiler/graph/graph.h"

// Replaces the steps and edges by those of the nodes' present verdicts. The order of the steps
// depends on what the calls do, and not on the order in which independent ones were made.
bool graph_build(Graph *graph);
// Gives back the private arrays that it still holds.
void graph_free(Graph *graph);
