#include "runtime/compiler/map.h"

#include <stdlib.h>
#include <string.h>

#include "os/memory.h"

int map_instructions(const FormulaRun *map) {
  const Program *program = map->program;
  int count = 0;
  FOR_EACH_INSTRUCTION(at, program) {
    bool broadcasts =
        at->op == OP_LOAD && at->phase == PHASE_ELEMENT && !program_is_dense(program, at);
    count += broadcasts ? program->signature.rank + 1 : at->op == OP_STORE ? 2 : 1;
  }
  return count;
}

static const char *why_formula_is_no_map(const FormulaRun *run) {
  if (run->program->reductions) return "it reduces";
  if (run->program->draws_random) return "it draws random numbers";
  FOR_EACH_INSTRUCTION(at, run->program) {
    if (at->shifted) return "it reads neighbours";
    if (is_indexed_access(at)) return "it uses at or a table";
  }
  return map_instructions(run) + MAX_KERNEL_PARAMETERS > MAX_FUSED_INSTRUCTIONS ? "it is too long"
                                                                                : NULL;
}

// The target must be dense, and the source must run in the same order.
static bool bind_remap(const Remap *remap, Signature *signature, FormulaArguments *arguments) {
  int64_t read = 1;
  *arguments = (FormulaArguments){
      .length = 1, .words = {{remap->to}, {(void *)remap->from}, {.value = remap->scale}}};
  *signature = (Signature){
      .precision = (uint8_t)max64(dtype_real(remap->from_type), dtype_real(remap->to_type)),
      .rank = (uint8_t)remap->rank,
      .words = 3,
      .bindings = {
          {BOUND_ARRAY, (uint8_t)remap->to_type, .axes = (uint8_t)((1U << remap->rank) - 1)},
          {BOUND_ARRAY, (uint8_t)remap->from_type, .alias_of = 1},
          {BOUND_SCALAR, .alias_of = 2}}};
  for (int a = remap->rank - 1; a >= 0; a--) {
    const RemapAxis *axis = &remap->axes[a];
    if (!remap_axis_is_plain(axis) || axis->step != arguments->length ||
        (axis->mapped_step != 0 && axis->mapped_step != read))
      return false;
    arguments->length *= arguments->dims[a] = axis->length;
    if (axis->mapped_step == 0) continue;
    read *= axis->length;
    signature->bindings[1].axes |= (uint8_t)(1U << a);
  }
  return !remap->scatters && remap->effect != REMAP_ADD;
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
  *why_not = bind_remap(remap, &signature, &arguments) ? NULL : "it moves elements";
  Program *program = *why_not ? NULL : remap_program(remap, &signature, call->error);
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
  *why_not = command->kind == COMMAND_FORMULA ? why_formula_is_no_map(&command->formula)
                                              : "it is neither a transform nor pointwise";
  return *why_not ? NULL : &command->formula;
}
