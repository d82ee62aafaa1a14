// Cuts a transform into passes.
#pragma once

#include "runtime/compiler/graph/graph.h"

// Orders a member's passes to follow one over `before`, and gives the lines of the last.
Lines order_passes(const Backend *backend, Vertex *vertex, const Lines *before);
