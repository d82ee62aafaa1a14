// The steps of a map.
#pragma once

#include "runtime/compiler/graph/graph.h"

// Sets the step's lines, and adds a view for each instruction that has one. A last view is of the
// random stream, if the step moves that on.
void open_map_step(Graph *graph, Step *step);
