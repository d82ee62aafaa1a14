// Where in a fused kernel each instruction goes. Stage k comes after k transforms, sharings and
// reductions along the lines. One more follows the whole reductions.
#pragma once

#include "command/fusion/fusion.h"

#define MAX_STAGES (MAX_FUSED_INSTRUCTIONS / 4)

typedef struct {
  uint8_t stage, side;
  // It is cheaper to work out in each stage that needs it than to hold, and so has no stage.
  bool is_recomputed;
  uint8_t last_stage;  // that needs it; it is held in registers until then
} Placement;

// Returns the last stage before the whole reductions.
int place_instructions(const Fusion *fusion, Placement places[MAX_FUSED_INSTRUCTIONS]);

// Moves loads to the first stage, as far as a thread with so many slots has registers for them.
void load_first(const Fusion *fusion, Placement *places, int slots);

// The most that a thread holds from one stage to the next, if it has so many slots on each side.
int bytes_held(const Fusion *fusion, const Placement *places, const int slots[]);

static inline bool ends_stage(const Instruction *instruction) {
  return instruction->op == OP_TRANSFORM || instruction->op == OP_SHARE ||
         (instruction->op == OP_REDUCE && instruction->number == REDUCES_LINES);
}

// What is broadcast is mostly in the cache.
bool is_dense_load(const Fusion *fusion, const Instruction *instruction);
