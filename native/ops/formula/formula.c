#include "ops/formula/formula.h"

#include <stdlib.h>
#include <string.h>

#include "formula/vocabulary.h"
#include "ops/formula/link.h"
#include "ops/formula/random_stream.h"
#include "os/memory.h"
#include "runtime/transfer/host_copy.h"

typedef struct {
  const Name *name;
  Bound own;
  const Bound *in_scope;  // once it has been found there
} Slot;

// The device's lock guards all that changes.
struct Formula {
  Device *device;
  Tree tree;
  int *places;
  int count;
  Slot *slots;
  Scope *scope;
  Boundary boundary;
  bool boundary_was_set;
  RandomStream *random;  // if it draws random numbers
  Program *program;      // of the latest run
  int64_t footprint;
};

static void update_footprint(Formula *formula) {
  const Tree *tree = &formula->tree;
  size_t bytes = sizeof *formula + (size_t)tree->node_count * sizeof(Node) +
                 (size_t)tree->name_count * (sizeof(Name) + sizeof(int) + sizeof(Slot)) +
                 strlen(tree->text) + (formula->program ? program_bytes(formula->program) : 0);
  footprint_add(&object_footprint, (int64_t)bytes - formula->footprint);
  formula->footprint = (int64_t)bytes;
}

static bool prepare_random(Formula *formula, Error *error) {
  return WITHIN_CALL(call, formula->device, UNRECORDED, error,
                     formula->tree.draws_random && (formula->random = random_stream_make(&call)));
}

Formula *formula_parse(Device *device, Scope *scope, const char *text, Error *error) {
  Formula *formula = allocate_zeroed(sizeof *formula, error);
  if (!formula) return NULL;
  device_retain(device);
  formula->device = device;
  formula->scope = scope_retain(scope);
  formula->boundary = BOUNDARY_WRAP;
  const Tree *tree = &formula->tree;
  if (tree_parse(text, &formula->tree, error)) {
    formula->places = allocate_zeroed((size_t)tree->name_count * sizeof(int), error);
    formula->slots = allocate_zeroed((size_t)tree->name_count * sizeof(Slot), error);
  }
  if (!formula->places || !formula->slots || !prepare_random(formula, error)) {
    formula_release(formula);
    return NULL;
  }
  for (int i = 0; i < tree->name_count; i++) {
    if (tree->names[i].local) continue;
    formula->places[i] = formula->count;
    formula->slots[formula->count++].name = &tree->names[i];
  }
  update_footprint(formula);
  return formula;
}

void formula_release(Formula *formula) {
  for (int i = 0; formula->slots && i < formula->count; i++)
    array_release(formula->slots[i].own.array);
  scope_release(formula->scope);
  array_release((Array *)formula->random);
  footprint_remove(&object_footprint, formula->footprint);
  device_release(formula->device);
  tree_free(&formula->tree);
  free(formula->program);
  free(formula->places);
  free(formula->slots);
  free(formula);
}

Device *formula_device(const Formula *formula) {
  return formula->device;
}

bool formula_bind(const Call *call, Formula *formula, const char *name, Bound given) {
  if (given.kind == BOUND_TABLE && !check_bindable(name, true, call->error)) return false;
  for (Slot *slot = formula->slots; slot < formula->slots + formula->count; slot++) {
    if (strcmp(slot->name->text, name) == 0) return bound_replace(call, &slot->own, name, given);
  }
  return REFUSE(call->error,
                "name: needed one that the formula uses and does not define with let, given '%s'",
                name);
}

void formula_set_boundary(const Call *call, Formula *formula, Boundary boundary) {
  formula->boundary = boundary;
  formula->boundary_was_set = true;
}

bool formula_set_random(Call *call, const Formula *formula, RandomState position) {
  if (!formula->random) return true;
  Reseed job = {random_stream_use(call, formula->random), position};
  return job.state && submit_reseed(call->backend, &job, call->error);
}

bool formula_get_random(Call *call, const Formula *formula, RandomState *position) {
  *position = (RandomState){0};
  if (!formula->random) return true;
  const RandomState *state = random_stream_use(call, formula->random);
  return state && host_fetch(call, state, position, sizeof *position);
}

static Use look_up(const Scope *scope, Slot *slot) {
  if (!slot->own.exists && !slot->in_scope && scope)
    slot->in_scope = scope_find(scope, slot->name->text);
  const Bound *bound = slot->own.exists || !slot->in_scope ? &slot->own : slot->in_scope;
  return (Use){slot->name, bound, bound->kind == BOUND_ARRAY ? bound->array : NULL};
}

bool formula_run(Call *call, Formula *formula) {
  Command command = {.kind = COMMAND_FORMULA};
  FormulaArguments *arguments = &command.formula.arguments;
  Use uses[MAX_FORMULA_NAMES];
  for (int i = 0; i < formula->count; i++) uses[i] = look_up(formula->scope, &formula->slots[i]);
  Signature signature;
  if (!formula_link(call, &formula->tree, uses, formula->count, &signature, arguments))
    return false;
  signature.boundary = (uint8_t)formula->boundary;
  signature.bounds_indices = formula->boundary_was_set;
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
  if (formula->random && call->error->status == STATUS_OK)
    arguments->random = random_stream_use(call, formula->random);
  if (call->error->status != STATUS_OK || !backend_run(call->backend, &command, call->error))
    return false;
  for (int i = 0; call->tape && i < formula->count; i++) {
    if (name_is_written(uses[i].name)) tape_add_subject(call->tape, uses[i].name->text);
  }
  return true;
}
