#include "ops/formula/formula.h"

#include <stdlib.h>
#include <string.h>

#include "ops/formula/link.h"
#include "os/memory.h"

// The device's lock guards all that changes.
struct Formula {
  Device *device;
  Tree tree;
  int *places;
  int count;
  Bound *bound;
  Boundary boundary;
  Array *random;     // holds a RandomState, if it draws random numbers
  Program *program;  // of the latest run
  int64_t footprint;
};

static void update_footprint(Formula *formula) {
  const Tree *tree = &formula->tree;
  size_t bytes = sizeof *formula + (size_t)tree->node_count * sizeof(Node) +
                 (size_t)tree->name_count * (sizeof(Name) + sizeof(int) + sizeof(Bound)) +
                 (formula->program ? program_bytes(formula->program) : 0);
  footprint_add(&object_footprint, (int64_t)bytes - formula->footprint);
  formula->footprint = (int64_t)bytes;
}

static bool set_seed(Call *call, const Array *random, uint64_t seed) {
  return array_check_usable(call, random, "the formula") &&
         submit_reseed(call->backend, &(Reseed){(RandomState *)random->data, seed}, call->error);
}

static bool prepare_random(Formula *formula, Error *error) {
  Call call;
  if (!call_begin(&call, formula->device, UNRECORDED, error)) return false;
  Shape shape = {1, {sizeof(RandomState) / sizeof(double)}};
  Array *random = formula->tree.draws_random ? array_create(&call, FLOAT64, &shape) : NULL;
  // Distinct for each formula, yet the same each time that a program runs.
  if (random) set_seed(&call, random, random_bits(0, formula->device->random_formulas++));
  formula->random = array_unless_failed(&call, random);
  return call_end(&call);
}

Formula *formula_parse(Device *device, const char *text, Error *error) {
  Formula *formula = allocate_zeroed(sizeof *formula, error);
  if (!formula) return NULL;
  device_retain(device);
  formula->device = device;
  formula->boundary = BOUNDARY_WRAP;
  const Tree *tree = &formula->tree;
  if (tree_parse(text, &formula->tree, error)) {
    formula->places = allocate_zeroed((size_t)tree->name_count * sizeof(int), error);
    formula->bound = allocate_zeroed((size_t)tree->name_count * sizeof(Bound), error);
  }
  if (!formula->places || !formula->bound || !prepare_random(formula, error)) {
    formula_release(formula);
    return NULL;
  }
  for (int i = 0; i < tree->name_count; i++) {
    if (tree->names[i].local) continue;
    formula->places[i] = formula->count;
    formula->bound[formula->count++].name = &tree->names[i];
  }
  update_footprint(formula);
  return formula;
}

void formula_release(Formula *formula) {
  for (int i = 0; i < formula->count; i++) array_release(formula->bound[i].array);
  array_release(formula->random);
  footprint_remove(&object_footprint, formula->footprint);
  device_release(formula->device);
  tree_free(&formula->tree);
  free(formula->program);
  free(formula->places);
  free(formula->bound);
  free(formula);
}

Device *formula_device(const Formula *formula) {
  return formula->device;
}

bool formula_bind(Formula *formula, const char *name, const Array *array, double value,
                  Error *error) {
  Bound *bound = formula->bound;
  while (bound < formula->bound + formula->count && strcmp(bound->name->text, name) != 0) bound++;
  if (bound == formula->bound + formula->count)
    return REFUSE(
        error, "name: needed one that the formula uses and does not define with let, given '%.80s'",
        name);
  Call call;
  if (!call_begin(&call, formula->device, UNRECORDED, error)) return false;

  if (!array || array_check_usable(&call, array, name)) {
    array_release(bound->array);
    *bound = (Bound){bound->name, true, array_retain(array), value};
  }
  return call_end(&call);
}

bool formula_set_boundary(Formula *formula, Boundary boundary, Error *error) {
  Call call;
  if (!call_begin(&call, formula->device, UNRECORDED, error)) return false;
  formula->boundary = boundary;
  return call_end(&call);
}

bool formula_set_seed(Call *call, const Formula *formula, uint64_t seed) {
  return !formula->random || set_seed(call, formula->random, seed);
}

bool formula_run(Call *call, Formula *formula) {
  Command command = {.kind = COMMAND_FORMULA};
  FormulaArguments *arguments = &command.formula.arguments;
  Signature signature;
  if (!formula_link(call, &formula->tree, formula->bound, formula->count, &signature, arguments))
    return false;
  signature.boundary = (uint8_t)formula->boundary;
  if (!formula->program ||
      memcmp(&formula->program->signature, &signature, sizeof signature) != 0) {
    free(formula->program);
    formula->program = program_lower(&formula->tree, formula->places, &signature, call->error);
    update_footprint(formula);
    if (!formula->program) return false;
  }
  const Plan *plan = call_plan(call, &(PlanKey){.program = formula->program});
  if (!plan) return false;
  command.formula.program = plan->key.program;
  command.formula.plan = plan->made.handle;
  command.formula.work_bytes = plan->made.work_bytes;
  if (plan->made.work_bytes) command.formula.work = call_scratch(call, plan->made.work_bytes);
  int64_t partials =
      formula->program->reductions * arguments->parts * arguments->outer * arguments->inner;
  if (partials && (arguments->parts > 1 || formula->program->reads_results))
    arguments->partials = call_scratch(call, partials * (int64_t)sizeof(Partial));
  if (formula->random && array_check_usable(call, formula->random, "the formula"))
    arguments->random = (RandomState *)formula->random->data;
  return call->error->status == STATUS_OK && backend_run(call->backend, &command, call->error);
}
