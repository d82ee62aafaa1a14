// A thread has few registers, so several orders are tried, and the one that holds least is taken.
#include "cuda/fusion/placement.h"

#include <string.h>

// In bytes for each thread.
#define MOST_LOADED_FIRST 256

bool is_dense_load(const Fusion *fusion, const Instruction *instruction) {
  const KernelParameter *parameter = &fusion->parameters[instruction->number];
  if (instruction->op != OP_LOAD || parameter->reach != REACH_ELEMENTS) return false;
  const Indexing *last =
      fusion_indexing(fusion, parameter->indexings[parameter->indexings[1] != 0]);
  return !last || !indexing_broadcasts(last);
}

static const Instruction *source_of(const Fusion *fusion, const Instruction *result) {
  return &fusion->instructions[result->arguments[0]];
}

// A reduction's result is at hand in every later stage.
static bool is_reduced(const Fusion *fusion, const Instruction *instruction) {
  return instruction->op == OP_RESULT && source_of(fusion, instruction)->op == OP_REDUCE;
}

static bool has_fixed_stage(const Instruction *instruction) {
  return instruction_writes(instruction) || ends_stage(instruction) ||
         instruction->op == OP_REDUCE || instruction->op == OP_RESULT;
}

static uint8_t earliest_stage(const Placement *places, const Instruction *instruction) {
  int64_t stage = 0;
  FOR_EACH_ARGUMENT(k, instruction) stage = max64(stage, places[instruction->arguments[k]].stage);
  return (uint8_t)(stage + (instruction->op == OP_RESULT));
}

static Side side_of(const Fusion *fusion, const Placement *places, const Instruction *at) {
  const KernelParameter *parameter = &fusion->parameters[at->number];
  if (at->op == OP_LOAD || at->op == OP_STORE)
    return side_with(&fusion->lines, parameter->reach == REACH_ELEMENTS ? parameter->count : 1);
  if (at->op == OP_TRANSFORM) return transform_side(&fusion->lines, at, false);
  if (is_reduced(fusion, at)) return SIDE_UNIFORM;
  if (at->op == OP_RESULT && !at->digit.elements)
    return transform_side(&fusion->lines, source_of(fusion, at), true);
  int64_t side = side_with(&fusion->lines, at->digit.elements);
  FOR_EACH_ARGUMENT(k, at) side = max64(side, places[at->arguments[k]].side);
  return (Side)side;
}

// Of the instructions that end stages.
typedef struct {
  int count;
  uint8_t stages[MAX_FUSED_INSTRUCTIONS];
  bool is_seen[MAX_FUSED_INSTRUCTIONS];
} Order;

static void add_to_order(const Fusion *fusion, int number, Order *order) {
  const Instruction *at = &fusion->instructions[number];
  if (order->is_seen[number]) return;
  order->is_seen[number] = true;
  FOR_EACH_ARGUMENT(k, at) add_to_order(fusion, at->arguments[k], order);
  if (ends_stage(at)) order->stages[number] = (uint8_t)order->count++;
}

// What all threads of a line have is stored last, so that every load of it sees the old value.
static void place_early(const Fusion *fusion, Placement *places, const Order *order) {
  FOR_EACH_INSTRUCTION(at, fusion) {
    Placement *place = &places[at - fusion->instructions];
    *place = (Placement){earliest_stage(places, at), (uint8_t)side_of(fusion, places, at),
                         !has_fixed_stage(at) && !is_dense_load(fusion, at), 0};
    FOR_EACH_ARGUMENT(k, at) place->is_recomputed &= places[at->arguments[k]].is_recomputed;
    place->is_recomputed |= is_reduced(fusion, at);
    if (ends_stage(at)) place->stage = order->stages[at - fusion->instructions];
    if (instruction_writes(at) && place->side == SIDE_UNIFORM)
      place->stage =
          (uint8_t)(order->count + (fusion->whole_reductions &&
                                    fusion->parameters[at->number].reach != REACH_PER_LINE));
  }
}

// A load still comes before the store to the same array. With `is_eager`, what follows from a
// transform stays early.
static void place_late(const Fusion *fusion, Placement *places, bool is_eager) {
  uint8_t needed_by[MAX_FUSED_INSTRUCTIONS];
  uint8_t stored_in[MAX_KERNEL_PARAMETERS];
  memset(needed_by, UINT8_MAX, sizeof needed_by);
  memset(stored_in, UINT8_MAX, sizeof stored_in);
  for (int i = fusion->count - 1; i >= 0; i--) {
    const Instruction *at = &fusion->instructions[i];
    if (at->op == OP_STORE) stored_in[at->number] = places[i].stage;
    if (!has_fixed_stage(at) && !places[i].is_recomputed && !(is_eager && places[i].stage > 0))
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

// Returns the most bytes that an element holds from one stage to the next.
static int find_last_stages(const Fusion *fusion, Placement *places) {
  FOR_EACH_INSTRUCTION(at, fusion) {
    FOR_EACH_ARGUMENT(k, at) {
      Placement *argument = &places[at->arguments[k]];
      if (!argument->is_recomputed && at->op != OP_RESULT)
        argument->last_stage =
            (uint8_t)max64(argument->last_stage, places[at - fusion->instructions].stage);
    }
  }
  return bytes_held(fusion, places, (int[]){1, 1, 1});
}

int bytes_held(const Fusion *fusion, const Placement *places, const int slots[]) {
  int64_t held[MAX_STAGES] = {0};
  int64_t most = 0;
  for (int i = 0; i < fusion->count; i++) {
    const int64_t bytes =
        slots[places[i].side] * dtype_bytes((DType)fusion->instructions[i].precision);
    for (int stage = places[i].stage; stage < places[i].last_stage; stage++)
      most = max64(most, held[stage] += bytes);
  }
  return (int)most;
}

int place_instructions(const Fusion *fusion, Placement places[MAX_FUSED_INSTRUCTIONS]) {
  Order as_called = {0};
  Order as_stored = {0};
  for (int i = 0; i < fusion->count; i++) {
    add_to_order(fusion, i, &as_called);
    if (instruction_writes(&fusion->instructions[i])) add_to_order(fusion, i, &as_stored);
  }
  for (int way = 0, least = INT32_MAX; way < 4 && least > 0; way++) {
    Placement tried[MAX_FUSED_INSTRUCTIONS] = {0};
    place_early(fusion, tried, way / 2 ? &as_stored : &as_called);
    place_late(fusion, tried, way % 2);
    free_registers(fusion, tried);
    const int held = find_last_stages(fusion, tried);
    if (held < least) memcpy(places, tried, (size_t)fusion->count * sizeof *places);
    least = (int)min64(least, held);
  }
  return as_called.count;
}

void load_first(const Fusion *fusion, Placement *places, int slots) {
  int64_t bytes = 0;
  FOR_EACH_INSTRUCTION(at, fusion) {
    Placement *place = &places[at - fusion->instructions];
    if (is_dense_load(fusion, at) && place->stage > 0 &&
        (bytes += slots * dtype_bytes((DType)at->precision)) <= MOST_LOADED_FIRST)
      place->stage = 0;
  }
}
