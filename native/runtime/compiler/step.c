#include "runtime/compiler/step.h"

// A remap's loads, its scale, and a complex product.
#define REMAP_NODES (MAX_RANK + 24)

static const char *why_formula_is_not(const Program *program) {
  if (program->reductions) return "it reduces";
  if (program->draws_random) return "it draws random numbers";
  FOR_EACH_INSTRUCTION(at, program) {
    if (at->shifted) return "it reads neighbours";
    if (instruction_reaches(at)) return "it uses at or a table";
  }
  return NULL;
}

// The target must be dense, and the source must run in the same order.
static bool remap_is_pointwise(const Remap *remap) {
  int64_t walked = 1;
  int64_t mapped = 1;
  for (int a = remap->rank - 1; a >= 0; a--) {
    const RemapAxis *axis = &remap->axes[a];
    if (!remap_axis_is_plain(axis) || axis->step != walked ||
        (axis->mapped_step != 0 && axis->mapped_step != mapped))
      return false;
    walked *= axis->length;
    if (axis->mapped_step) mapped *= axis->length;
  }
  return !remap->scatters && remap->effect != REMAP_ADD;
}

int pointwise_nodes(const Command *command) {
  if (command->kind != COMMAND_FORMULA) return REMAP_NODES;
  const Program *program = command->formula.program;
  int nodes = 0;
  FOR_EACH_INSTRUCTION(at, program) {
    bool broadcasts =
        at->op == OP_LOAD && at->phase == PHASE_ELEMENT && !program_is_dense(program, at);
    nodes += broadcasts ? program->signature.rank + 2 : at->op >= OP_LOAD ? 2 : 1;
  }
  return nodes;
}

int pointwise_words(const Command *command) {
  return command->kind == COMMAND_FORMULA ? command->formula.program->signature.words : 3;
}

const char *why_not_pointwise(const Command *command) {
  if (command->kind == COMMAND_COPY) return NULL;
  if (command->kind == COMMAND_REMAP)
    return remap_is_pointwise(&command->remap) ? NULL : "it moves elements";
  if (command->kind != COMMAND_FORMULA) return "it is neither a transform nor pointwise";
  const char *reason = why_formula_is_not(command->formula.program);
  return reason || pointwise_nodes(command) + MAX_FUSED_WORDS <= MAX_FUSED_NODES ? reason
                                                                                 : "it is too long";
}

int64_t pointwise_size(const Command *command, DType copied) {
  if (command->kind == COMMAND_FORMULA) return command->formula.arguments.length;
  if (command->kind == COMMAND_COPY) return command->copy.bytes / dtype_bytes(copied);
  return command->remap.axes[0].length * command->remap.axes[0].step;
}

static Region whole_region(const Step *step, int name) {
  const Command *command = step->command;
  int64_t size = pointwise_size(command, step->copied);
  if (command->kind == COMMAND_COPY)
    return (Region){.first = name ? command->copy.to : command->copy.from, size, step->copied};
  if (command->kind == COMMAND_FORMULA) {
    const FormulaRun *run = &command->formula;
    const Binding *binding = &run->program->signature.bindings[name];
    return (Region){.first = run->arguments.words[name].data,
                    formula_elements_read(run, binding),
                    (DType)binding->dtype};
  }
  const Remap *remap = &command->remap;
  if (name) return (Region){.first = remap->to, size, remap->to_type};
  Region source = {.first = remap->from, 1, remap->from_type};
  for (int a = 0; a < remap->rank; a++)
    source.count *= remap->axes[a].mapped_step ? remap->axes[a].length : 1;
  return source;
}

Region pointwise_region(const Step *step, int name, bool is_written) {
  Region region = whole_region(step, name);
  region.is_written = is_written;
  region.is_dense = region.count == pointwise_size(step->command, step->copied);
  if (!region.is_dense) return region;
  region.count = step->lines.length;
  region.first += step->part * region_bytes(&region);
  return region;
}

static void add_formula_regions(const Step *step, Op op, Regions *regions) {
  const Program *program = step->command->formula.program;
  bool seen[MAX_FORMULA_NAMES] = {false};
  FOR_EACH_INSTRUCTION(at, program) {
    if (at->op != (int)op || seen[at->number] ||
        program->signature.bindings[at->number].kind != BOUND_ARRAY)
      continue;
    seen[at->number] = true;
    regions->items[regions->count++] = pointwise_region(step, at->number, op == OP_STORE);
  }
}

void step_regions(const Step *step, Regions *regions) {
  regions->count = 0;
  if (step->kind == STEP_PASS) {
    regions->items[regions->count++] = step->in;
    regions->items[regions->count++] = step->out;
  } else if (step->command->kind == COMMAND_FORMULA) {
    add_formula_regions(step, OP_LOAD, regions);
    add_formula_regions(step, OP_STORE, regions);
  } else {
    regions->items[regions->count++] = pointwise_region(step, 0, false);
    if (step->command->kind == COMMAND_REMAP && step->command->remap.effect != REMAP_COPY)
      regions->items[regions->count++] = pointwise_region(step, 1, false);
    regions->items[regions->count++] = pointwise_region(step, 1, true);
  }
}
