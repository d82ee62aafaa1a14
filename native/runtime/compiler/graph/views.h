// Makes the views of a graph's steps.
#pragma once

#include "runtime/compiler/graph/graph.h"

// The graph's own copy, or NULL for one with no axes.
const Indexing *share_indexing(Graph *graph, const Indexing *indexing);

// A member's part of `count` elements, which reach the array by `indexing`.
View member_view(Graph *graph, const Step *step, const char *array, DType dtype, int64_t count,
                 Indexing indexing);

bool touches_scratch(const Graph *graph, const View *view);
void add_view(Graph *graph, const Vertex *vertex, View view, bool is_written);

// If `part` is a crop or a roll of a dense view: the frame from the elements of that to its own.
bool frame_between(const View *whole, const View *part, Indexing *frame);

// What the latest write has left other than zero.
Region known_support(const Graph *graph, const View *view);
