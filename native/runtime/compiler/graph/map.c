#include "runtime/compiler/graph/map.h"

#include <stdlib.h>
#include <string.h>

#include "os/memory.h"

#define NOT_POINTWISE "no fused kernel does such work"

bool instruction_has_view(const Program *program, const Instruction *instruction) {
  const Op op = (Op)instruction->op;
  return op == OP_LOAD ? program->signature.bindings[instruction->number].kind == BOUND_ARRAY
                       : op == OP_STORE || op == OP_RAND || (op >= OP_GATHER && op <= OP_TABLE);
}

int map_instructions(const FormulaRun *map) {
  int count = 0;
  FOR_EACH_INSTRUCTION(at, map->program)
  count += instruction_has_view(map->program, at) || at->op == OP_REDUCE ? 4 : 1;
  return count;
}

bool map_reduces_lines(const FormulaRun *map) {
  return map->arguments.outer * map->arguments.inner > 1;
}

bool map_needs_lines(const FormulaRun *map) {
  FOR_EACH_INSTRUCTION(at, map->program) {
    if (at->op == OP_SCATTER && at->phase == PHASE_ELEMENT && map_size(map) > 1) return true;
  }
  return map_reduces_lines(map);
}

static const char *why_formula_is_no_map(const FormulaRun *run) {
  const Signature *signature = &run->program->signature;
  if (signature->parted_axes || (run->program->reductions && run->arguments.length == 1))
    return NO_SUCH_LINES;
  Accesses accesses;
  accesses.count = 0;
  formula_accesses(run, &accesses);
  for (const Access *at = accesses.items; at < accesses.items + accesses.count; at++) {
    if (at->bytes / 4 > MAX_FUSED_SIZE) return TOO_LARGE;
  }
  FOR_EACH_INSTRUCTION(at, run->program) {
    if (at->op != OP_SCATTER) continue;
    if (at->phase != PHASE_ELEMENT) return "it adds a reduction's result through at";
    // Where threads then meet, the plain kernel is many times as fast.
    if (!signature->bindings[at->number].tallied && map_size(run) > 1)
      return "it adds through at into a large array";
  }
  return map_instructions(run) + MAX_KERNEL_PARAMETERS > MAX_FUSED_INSTRUCTIONS ? TOO_LONG : NULL;
}

static const char *why_remap_is_no_map(const Remap *remap) {
  int64_t outer_step = INT64_MAX;
  if (remap->scatters || remap->effect == REMAP_ADD) return NOT_POINTWISE;
  for (const RemapAxis *axis = remap->axes; axis < remap->axes + remap->rank; axis++) {
    if (axis->tiles > 1 || axis->step < 1 || axis->mapped_step < 0) return NOT_POINTWISE;
    if (axis->mapped_step > outer_step) return "it transposes";
    if (max64(axis->mapped_step * axis->mapped_length, axis->step * axis->length) > MAX_FUSED_SIZE)
      return TOO_LARGE;
    if (axis->mapped_step) outer_step = axis->mapped_step;
  }
  return NULL;
}

// Its arrays count as flat. The steps know better.
static void bind_remap(const Remap *remap, Signature *signature, FormulaArguments *arguments) {
  int64_t size = 1;
  for (int a = 0; a < remap->rank; a++) size *= remap->axes[a].length;
  *arguments = (FormulaArguments){
      {size}, 1, size, 1, .words = {{remap->to}, {(void *)remap->from}, {.value = remap->scale}}};
  *signature = (Signature){
      .precision = (uint8_t)max64(dtype_real(remap->from_type), dtype_real(remap->to_type)),
      .rank = 1,
      .words = 3,
      .bindings = {{BOUND_ARRAY, (uint8_t)remap->to_type, .axes = 1},
                   {BOUND_ARRAY, (uint8_t)remap->from_type, .axes = 1, .alias_of = 1},
                   {BOUND_SCALAR, .alias_of = 2}}};
}

// Its names are the target, the source and the scale.
static Program *remap_program(const Remap *remap, const Signature *signature, Error *error) {
  enum { TO, FROM, SCALE, PART, SCALED, PRODUCT, STORE, NODES };
  const Position nowhere = {"", "", NULL};
  Op part = !dtype_is_complex(remap->to_type) ? OP_RE : remap->conjugates ? OP_CONJ : OP_LET;
  Node nodes[NODES] = {
      [PART] = node_of(part, nowhere, NULL, FROM, NO_NODE),
      [SCALED] = node_of(remap->scale == 1 ? OP_LET : OP_MULTIPLY, nowhere, NULL, PART, SCALE),
      [PRODUCT] = node_of(OP_MULTIPLY, nowhere, NULL, TO, SCALED),
      [STORE] = node_of(OP_STORE, nowhere, NULL, remap->effect == REMAP_MULTIPLY ? PRODUCT : SCALED,
                        NO_NODE)};
  for (int name = TO; name <= SCALE; name++) {
    nodes[name] = node_of(OP_LOAD, nowhere, NULL, NO_NODE, NO_NODE);
    nodes[name].name = name;
  }
  nodes[STORE].name = TO;
  Tree tree = {NULL, nodes, NODES, 3, (Name[3]){{.assigned = true}}, .reduction = NO_NODE};
  return program_lower(&tree, signature, error);
}

static const FormulaRun *remap_as_map(const Remap *remap, const char **why_not, Call *call) {
  Signature signature;
  FormulaArguments arguments;
  if ((*why_not = why_remap_is_no_map(remap))) return NULL;
  bind_remap(remap, &signature, &arguments);
  Program *program = remap_program(remap, &signature, call->error);
  FormulaRun *map =
      program ? arena_take(&call->host_scratch, sizeof *map + program_bytes(program), call->error)
              : NULL;
  if (map)
    *map = (FormulaRun){memcpy(map + 1, program, program_bytes(program)), .arguments = arguments};
  free(program);
  return map;
}

const FormulaRun *as_map(const Command *command, const char **why_not, Call *call) {
  if (command->kind == COMMAND_REMAP) return remap_as_map(&command->remap, why_not, call);
  if (command->kind == COMMAND_COPY) {
    const Copy *copy = &command->copy;
    Remap remap = remap_make(copy->dtype, copy->from, copy->dtype, copy->to);
    remap_add(&remap, copy->bytes / dtype_bytes(copy->dtype), 1, 1);
    return remap_as_map(&remap, why_not, call);
  }
  *why_not =
      command->kind == COMMAND_FORMULA ? why_formula_is_no_map(&command->formula) : NOT_POINTWISE;
  return *why_not ? NULL : &command->formula;
}
