// Lets the maps on the far side of a pad, a crop or a roll go through the elements of the transform
// on its near side, so that all can share a kernel.
#pragma once

#include "runtime/compiler/graph/graph.h"

// It works on whole steps, of which each map has the lines of the pass that feeds it.
void choose_frames(Graph *graph);
