// Finds which steps must follow which, from the memory that they touch.
#pragma once

#include "runtime/compiler/graph/graph.h"

// Scratch links only the steps of one call, unless `orders_scratch` makes the calls take turns.
bool find_dependencies(Graph *graph, bool orders_scratch);
