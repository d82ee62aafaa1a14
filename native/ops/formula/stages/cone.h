// A value's cone is what a pass over the elements works out for it, down to what lies in memory.
#pragma once

#include "ops/formula/stages/cutter.h"

// No stage takes more. One value may take a little less, since storing can still add names.
#define MAX_STAGE_WEIGHT 3000
bool load_fits(Load load, int spare_names);
Load load_sum(Load a, Load b);
// Of the value itself, as a leaf in memory or as one that is worked out.
Load load_of(const Cutter *cutter, const Value *value, bool is_leaf);

// Replaces the cutter's `cone`. It ends at values that have temporaries, and does not list those
// that it only reaches.
void list_cone(Cutter *cutter, Value *root);
static inline bool is_leaf_of(const Value *root, const Value *value) {
  return value != root && value->temporary;
}
