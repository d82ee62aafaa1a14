// Steps that have been given more freedom than they could use. Each function returns whether it has
// taken some back, in which case the graph must be built again.
#pragma once

#include "runtime/compiler/schedule.h"

// Before grouping: those that fit no kernel.
bool refuse_unfit_steps(Graph *graph);

// After it: maps that have no transform in their kernel, though they have a frame or need lines.
bool refuse_stranded_maps(Schedule *schedule);
