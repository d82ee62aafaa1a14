#include "ops/formula/stages/stages.h"

#include <stdlib.h>

#include "ops/formula/stages/cone.h"
#include "ops/formula/stages/placing.h"
#include "ops/formula/stages/program.h"
#include "ops/formula/stages/shapes.h"
#include "ops/formula/stages/storing.h"
#include "ops/formula/stages/value.h"
#include "ops/formula/stages/values.h"

#define MAX_STAGES 4096

static int last_reader(const Buffer *buffer) {
  return (int)max64(buffer->read_in, buffer->reached_in);
}

// The slots that a stage reads for the last time, each element only where it writes, are free for
// its results.
static void free_early(Cutter *cutter, const Draft *draft, int number, Stages *stages) {
  FOR_EACH_VALUE(sink, draft->sinks) {
    list_cone(cutter, sink);
    FOR_EACH_VALUE(value, cutter->cone) {
      const Buffer *buffer = value->temporary;
      if (!is_kept(value) || value->stage == number || buffer->name != NO_NAME ||
          last_reader(buffer) > number)
        continue;
      // NOLINTBEGIN(clang-analyzer-core.NullDereference): an earlier stage has made its slot
      if (draft->whole ? value == replaceable_by(draft->whole)
                       : buffer->reached_in < number && draft->load.reductions == 0)
        LIST_AT(stages->slots, Slot, buffer->offset)->busy_until = number - 1;
      // NOLINTEND(clang-analyzer-core.NullDereference)
    }
  }
}

static void take_slot(Cutter *cutter, Buffer *buffer, int number, Stages *stages) {
  Slot wanted = {buffer->dtype, size_at(cutter, buffer->shape), 0, last_reader(buffer)};
  for (buffer->offset = 0; buffer->offset < stages->slots.count; buffer->offset++) {
    Slot *slot = LIST_AT(stages->slots, Slot, buffer->offset);
    if (slot->dtype != wanted.dtype || slot->count != wanted.count) continue;
    if (slot->busy_until < number) {
      *slot = wanted;
      return;
    }
    wanted.ordinal++;
  }
  list_append(&stages->slots, &wanted, sizeof wanted, cutter->error);
}

static void describe_operand(const Cutter *cutter, const Value *value, Stage *stage) {
  const Buffer *buffer = home_of(value);
  stage->homes[stage->count] = (Home){buffer->name, buffer->offset};
  stage->shapes[stage->count] = *shape_at(cutter, value->shape);
  stage->dtypes[stage->count++] = buffer->dtype;
}

static void describe_whole(const Cutter *cutter, const Value *whole, Stage *stage) {
  const Buffer *input = home_of(whole->arguments[0]);
  stage->op = whole->op;
  stage->axes = whole->axes;
  stage->is_scaled = whole->number;
  stage->last_axis = (int)whole->last_axis;
  stage->may_destroy_input = input->name == NO_NAME && last_reader(input) == whole->stage;
  FOR_EACH_INPUT(operand, whole) describe_operand(cutter, operand, stage);
  describe_operand(cutter, whole, stage);
}

static bool add_stage(Cutter *cutter, int number, Stages *stages) {
  const Draft *draft = LIST_AT(cutter->drafts, Draft, number - 1);
  if (number > MAX_STAGES)
    return MISTAKE(cutter->error, (*LIST_AT(draft->sinks, Value *, 0))->node->position,
                   "a formula may have at most %d stages", MAX_STAGES);
  free_early(cutter, draft, number, stages);
  FOR_EACH_VALUE(sink, draft->sinks) {
    if (is_kept(sink) && sink->temporary->name == NO_NAME)
      take_slot(cutter, sink->temporary, number, stages);
  }
  if (!is_well(cutter) ||
      !list_append(&stages->stages, &(Stage){.op = OP_STORE}, sizeof(Stage), cutter->error))
    return false;
  Stage *stage = LIST_AT(stages->stages, Stage, number - 1);
  if (draft->whole) describe_whole(cutter, draft->whole, stage);
  if (!draft->whole && !make_program(cutter, number, stage)) return false;
  stages->bytes += (int64_t)(sizeof *stage + (stage->program ? program_bytes(stage->program) : 0));
  return true;
}

static bool uses_overlap(const Use *a, const Use *b) {
  return a != b && a->array && b->array && arrays_overlap(a->array, b->array);
}

static bool cut(Cutter *cutter, Stages *stages) {
  const int count = cutter->tree->name_count;
  for (int i = 0; i < count * count; i++)
    cutter->overlaps[i / count] |= uses_overlap(&cutter->uses[i / count], &cutter->uses[i % count]);
  bool ok =
      find_shapes(cutter) && make_values(cutter) && choose_stored(cutter) && place_sinks(cutter);
  for (int number = 1; ok && number <= cutter->drafts.count; number++)
    ok = add_stage(cutter, number, stages);
  stages->scalars = cutter->scalars;
  set_clear(&cutter->known);
  FOR_EACH_ITEM(Draft, draft, cutter->drafts) free(draft->sinks.items);
  const List lists[] = {cutter->shapes, cutter->values, cutter->buffers, cutter->drafts,
                        cutter->cone};
  for (size_t i = 0; i < COUNT_OF(lists); i++) free(lists[i].items);
  arena_free(&cutter->arena);
  return ok;
}

static void digest_shape(Digest *key, const Shape *shape) {
  digest_add(key, shape->dims, (size_t)shape->rank * sizeof(int64_t));
}

// Of all that the stages depend on. Addresses matter only where arrays overlap.
static Digest key_of(const Tree *tree, const Use *uses, const Settings *settings,
                     uint64_t scalars) {
  Digest key = {0};
  const int64_t own[] = {settings->boundary, settings->bounds_indices, settings->has_shape};
  digest_add(&key, own, sizeof own);
  digest_shape(&key, &settings->shape);
  for (const Use *use = uses; use < uses + tree->name_count; use++) {
    const Bound *bound = use->bound;
    const int64_t kind[] = {bound->kind, bound->order, bound->outside,
                            use->array ? use->array->dtype : 0};
    digest_add(&key, kind, sizeof kind);
    if (use->array) digest_shape(&key, &use->array->shape);
    if (bound->kind == BOUND_SCALAR && (scalars >> (use - uses) % 64) & 1)
      digest_add(&key, &bound->value, sizeof bound->value);
    if (bound->kind == BOUND_TABLE) {
      Binding table = table_binding(bound);
      digest_add(&key, &table, sizeof table);
    }
    for (const Use *other = uses; other < use; other++) {
      if (uses_overlap(use, other))
        digest_add(&key, (int64_t[]){other - uses, use->array->data - other->array->data},
                   2 * sizeof(int64_t));
    }
  }
  return key;
}

bool stages_suit(const Stages *stages, const Tree *tree, const Use *uses,
                 const Settings *settings) {
  if (stages->stages.count == 0) return false;
  Digest key = key_of(tree, uses, settings, stages->scalars);
  return key.words[0] == stages->key.words[0] && key.words[1] == stages->key.words[1];
}

bool stages_cut(Stages *stages, const Tree *tree, const Use *uses, const Settings *settings,
                Error *error) {
  Cutter cutter = {
      tree, uses, settings, formula_precision(tree, uses), error, .known.compare = compare_values};
  Stages made = {0};
  const bool ok = cut(&cutter, &made);
  made.key = key_of(tree, uses, settings, made.scalars);
  stages_free(ok ? stages : &made);
  if (ok) *stages = made;
  return ok;
}

void stages_free(Stages *stages) {
  FOR_EACH_ITEM(Stage, stage, stages->stages) free(stage->program);
  free(stages->stages.items);
  free(stages->slots.items);
  *stages = (Stages){0};
}
