#include "core/formula/formula.h"

#include <stdlib.h>
#include <string.h>

#include "core/formula/link.h"

// The device's lock guards all that changes.
struct Formula {
  Device *device;
  Tree tree;
  int *places;
  int count;
  Bound bound[MAX_FORMULA_NAMES];
  Boundary boundary;
  uint64_t seed;
  Array *runs;       // if it draws random numbers
  Program *program;  // of the latest run
};

static bool prepare_random(Formula *formula, Error *error) {
  Call call;
  if (!call_begin(&call, formula->device, UNRECORDED, error)) return false;
  Array *runs = NULL;
  if (formula->tree.draws_random) {
    // Distinct for each formula, yet the same each time that a program runs.
    formula->seed = random_bits(0, formula->device->random_formulas++);
    runs = array_create(&call, FLOAT64, &(Shape){0});
    if (runs) backend_fill(call.backend, runs->data, 0, array_bytes(runs), error);
  }
  formula->runs = call_end_with_array(&call, runs);
  return error->status == STATUS_OK;
}

Formula *formula_parse(Device *device, const char *text, Error *error) {
  Formula *formula = allocate_zeroed(sizeof *formula, error);
  if (!formula) return NULL;
  device_retain(device);
  formula->device = device;
  formula->boundary = BOUNDARY_WRAP;
  const Tree *tree = &formula->tree;
  if (tree_parse(text, &formula->tree, error))
    formula->places = allocate_zeroed((size_t)tree->name_count * sizeof(int), error);
  if (!formula->places || !prepare_random(formula, error)) {
    formula_release(formula);
    return NULL;
  }
  for (int i = 0; i < tree->name_count; i++) {
    if (tree->names[i].local) continue;
    formula->places[i] = formula->count;
    formula->bound[formula->count++].name = &tree->names[i];
  }
  return formula;
}

void formula_release(Formula *formula) {
  for (int i = 0; i < formula->count; i++) array_release(formula->bound[i].array);
  array_release(formula->runs);
  device_release(formula->device);
  tree_free(&formula->tree);
  free(formula->program);
  free(formula->places);
  free(formula);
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

bool formula_set_seed(Formula *formula, uint64_t seed, Error *error) {
  Call call;
  if (!call_begin(&call, formula->device, UNRECORDED, error)) return false;
  formula->seed = seed;
  if (formula->runs)
    backend_fill(call.backend, formula->runs->data, 0, array_bytes(formula->runs), error);
  return call_end(&call);
}

static bool run(Call *call, Formula *formula) {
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
    if (!formula->program) return false;
  }
  const Plan *plan = call_plan(call, &(PlanKey){.program = formula->program});
  if (!plan) return false;
  command.formula.plan = plan->made.handle;
  if (plan->made.work_bytes) command.formula.work = call_scratch(call, plan->made.work_bytes);
  int64_t partials =
      formula->program->reductions * arguments->parts * arguments->outer * arguments->inner;
  if (partials) arguments->partials = call_scratch(call, partials * (int64_t)sizeof(Partial));
  if (formula->runs && array_check_usable(call, formula->runs, "the formula")) {
    arguments->seed = formula->seed;
    arguments->runs = (uint64_t *)formula->runs->data;
  }
  return call->error->status == STATUS_OK && backend_run(call->backend, &command, call->error);
}

bool formula_run(Formula *formula, Error *error) {
  Call call;
  if (!call_begin(&call, formula->device, RECORDED, error)) return false;
  run(&call, formula);
  return call_end(&call);
}
