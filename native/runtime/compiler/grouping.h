// Puts a graph's steps into groups, each of which is one kernel or one plain node.
#pragma once

#include "runtime/compiler/graph/graph.h"

// A step's place in the order in which they run. A group's steps are together.
typedef struct {
  const Step *step;
  bool starts_group;
  int32_t position, turn;  // in the recording, and in the order in which it was grouped
  int most_transforms;     // of a pass, as in a Fusion
  Region needed[2];        // of its elements: in a run's last replay, and in any other
} Placed;

// Replaces the contents of `order`.
bool group_steps(const Graph *graph, List *order);
