// Turns nodes into steps.
#pragma once

#include "runtime/compiler/graph/graph.h"

// Finds whether the node can be fused at all.
void vertex_classify(Vertex *vertex, Call *call);

// One step that touches all that the node's steps do.
void add_whole_step(Graph *graph, const Vertex *vertex);
void add_steps(Graph *graph, Vertex *vertex);
