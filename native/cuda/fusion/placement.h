// Where in a fused kernel each instruction goes. Stage k comes after k transforms.
#pragma once

#include "command/fusion/fusion.h"

typedef struct {
  uint8_t stage, side;
  // It is cheaper to work out in each stage that needs it than to hold, and so has no stage.
  bool is_recomputed;
  uint8_t last_stage;  // that needs it; it is held in registers until then
} Placement;

void place_instructions(const Fusion *fusion, Placement places[MAX_FUSED_INSTRUCTIONS]);

static inline bool is_dense_load(const Fusion *fusion, const Instruction *instruction) {
  return instruction->op == OP_LOAD && fusion->parameters[instruction->number].count > 1;
}
