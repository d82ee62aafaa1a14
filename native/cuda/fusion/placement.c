// A thread has few registers, so values are made late and stored early.
#include "cuda/fusion/placement.h"

#include <string.h>

static bool has_fixed_stage(const Instruction *instruction) {
  return instruction->op == OP_STORE || instruction->op == OP_TRANSFORM ||
         instruction->op == OP_RESULT;
}

static uint8_t earliest_stage(const Placement *places, const Instruction *instruction) {
  int64_t stage = 0;
  FOR_EACH_ARGUMENT(k, instruction) stage = max64(stage, places[instruction->arguments[k]].stage);
  return (uint8_t)(stage + (instruction->op == OP_RESULT));
}

static Side side_of(const Fusion *fusion, const Placement *places, const Instruction *at) {
  if (at->op == OP_LOAD || at->op == OP_STORE)
    return side_with(&fusion->lines, fusion->parameters[at->number].count);
  if (at->op == OP_TRANSFORM) return transform_side(&fusion->lines, at, false);
  if (at->op == OP_RESULT)
    return transform_side(&fusion->lines, &fusion->instructions[at->arguments[0]], true);
  int64_t side = side_with(&fusion->lines, at->digit.elements);
  FOR_EACH_ARGUMENT(k, at) side = max64(side, places[at->arguments[k]].side);
  return (Side)side;
}

// A single element is stored last, so that every load of it sees the old value.
static void place_early(const Fusion *fusion, Placement *places) {
  uint8_t transforms = 0;
  FOR_EACH_INSTRUCTION(at, fusion) {
    Placement *place = &places[at - fusion->instructions];
    *place = (Placement){earliest_stage(places, at), (uint8_t)side_of(fusion, places, at),
                         !has_fixed_stage(at) && !is_dense_load(fusion, at), 0};
    FOR_EACH_ARGUMENT(k, at) place->is_recomputed &= places[at->arguments[k]].is_recomputed;
    if (at->op == OP_TRANSFORM) place->stage = transforms++;
    if (at->op == OP_STORE && place->side == SIDE_UNIFORM) place->stage = transforms;
  }
}

// A load still comes before the store to the same array.
static void place_late(const Fusion *fusion, Placement *places) {
  uint8_t needed_by[MAX_FUSED_INSTRUCTIONS];
  uint8_t stored_in[MAX_KERNEL_PARAMETERS];
  memset(needed_by, UINT8_MAX, sizeof needed_by);
  memset(stored_in, UINT8_MAX, sizeof stored_in);
  for (int i = fusion->count - 1; i >= 0; i--) {
    const Instruction *at = &fusion->instructions[i];
    if (at->op == OP_STORE) stored_in[at->number] = places[i].stage;
    if (!has_fixed_stage(at) && !places[i].is_recomputed)
      places[i].stage =
          (uint8_t)min64(needed_by[i], at->op == OP_LOAD ? stored_in[at->number] : UINT8_MAX);
    FOR_EACH_ARGUMENT(k, at)
    needed_by[at->arguments[k]] = (uint8_t)min64(needed_by[at->arguments[k]], places[i].stage);
  }
}

// An instruction that is the only user of a held value takes its registers, so it need not wait.
static void free_registers(const Fusion *fusion, Placement *places) {
  int16_t users[MAX_FUSED_INSTRUCTIONS] = {0};
  FOR_EACH_INSTRUCTION(at, fusion) {
    FOR_EACH_ARGUMENT(k, at) users[at->arguments[k]]++;
  }
  FOR_EACH_INSTRUCTION(at, fusion) {
    FOR_EACH_ARGUMENT(k, at) {
      if (!has_fixed_stage(at) && users[at->arguments[k]] == 1 &&
          !places[at->arguments[k]].is_recomputed)
        places[at - fusion->instructions].stage = earliest_stage(places, at);
    }
  }
}

void place_instructions(const Fusion *fusion, Placement places[MAX_FUSED_INSTRUCTIONS]) {
  place_early(fusion, places);
  place_late(fusion, places);
  free_registers(fusion, places);
  FOR_EACH_INSTRUCTION(at, fusion) {
    FOR_EACH_ARGUMENT(k, at) {
      Placement *argument = &places[at->arguments[k]];
      if (!argument->is_recomputed && at->op != OP_RESULT)
        argument->last_stage =
            (uint8_t)max64(argument->last_stage, places[at - fusion->instructions].stage);
    }
  }
}
