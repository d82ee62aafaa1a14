// Chooses between fused and plain, by what the back end says that each costs.
#pragma once

#include "runtime/compiler/lowering.h"

#define IS_ALONE "nothing beside it would share its kernel"

// A map whose plain command can stand where its step does, and gives the same bits.
static inline bool is_interchangeable(const Vertex *vertex) {
  return vertex->map && vertex->members == 1 && !vertex->map->work &&
         !vertex->map->program->reductions;
}

// The step from which the last kernel or two best join the next replay's first, or the steps'
// count.
int64_t cheapest_join(Schedule *schedule);

// Gives the maps before a kernel's first pass, or after its last, a kernel of their own where that
// costs less.
void split_costly_ends(Schedule *schedule);

// Makes nodes plain whose kernels would cost no less than their own commands. Returns whether there
// were any, in which case the graph must be built again.
bool refuse_costly_kernels(Schedule *schedule);
