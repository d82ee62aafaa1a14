// Turns nodes into steps.
#pragma once

#include "runtime/compiler/graph.h"

// Finds whether the node can be fused at all.
void vertex_classify(Vertex *vertex, Call *call);

// Orders a transform's passes to follow one over `before`, and gives the lines of the last.
Lines order_passes(Vertex *vertex, const Lines *before);

// One step that touches all that the node's steps do.
void add_whole_step(Graph *graph, const Vertex *vertex);
void add_steps(Graph *graph, const Vertex *vertex);

// What a map's step reads or writes under this name.
View map_view(const Step *step, int name);
