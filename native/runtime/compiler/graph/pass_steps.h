// The steps of a transform.
#pragma once

#include "runtime/compiler/graph/graph.h"

// Takes the private arrays that its long lines need. False if there is no room.
bool reserve_for_factors(Graph *graph, const Vertex *vertex);

// Sets the step's lines and adds its views, which until `is_final` are never private.
void open_pass_step(Graph *graph, Step *step, bool is_final);

// A frame from the elements of so many members' long real lines to `count` of each line's bins,
// from `first` on.
Indexing bins_of(const Lines *factor, int members, int64_t first, int64_t count);
