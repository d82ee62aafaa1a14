#include "ops/formula/link.h"

#include "command/indexed_access.h"
#include "formula/vocabulary.h"
#include "ops/formula/link_reductions.h"

static bool is_element_target(const Use *use) {
  return use->name->assigned && !use->name->assigned_reduction;
}

static bool check_bound(const Call *call, const Use *use) {
  static const char *const kinds[] = {"a scalar", "an array", "a table"};
  const Name *name = use->name;
  const Bound *bound = use->bound;
  Error *error = call->error;
  if (!bound->exists) return refuse_unbound(name, error);
  if (bound->array && !array_check_usable(call, bound->array, name->text)) return false;
  if (name->called && bound->kind != BOUND_TABLE) {
    return MISTAKE(error, name->first_use, "there is no function '%s'; that name is bound to %s%s",
                   name->text, kinds[bound->kind],
                   bound->array ? ", whose elements at(...) reads" : ", so write a product with *");
  }
  if ((name->assigned || name->gathered || name->scattered) && bound->kind != BOUND_ARRAY) {
    return MISTAKE(error, name->first_use, "'%s' is %s, so it needs an array, given %s", name->text,
                   name->assigned ? "assigned to" : "used through at", kinds[bound->kind]);
  }
  return bound->kind != BOUND_TABLE || !(name->read || name->read_per_output) ||
         MISTAKE(error, name->first_use, "'%s' is a table; call it with coordinates, as %s(x)",
                 name->text, name->text);
}

static void widen(Shape *shape, const Shape *other) {
  Shape wider = {.rank = (int)max64(shape->rank, other->rank)};
  for (int back = 1; back <= wider.rank; back++) {
    wider.dims[wider.rank - back] =
        max64(back <= shape->rank ? shape->dims[shape->rank - back] : 1,
              back <= other->rank ? other->dims[other->rank - back] : 1);
  }
  *shape = wider;
}

// The shape of the targets; without any, that to which the arrays broadcast.
static bool find_shape(const Use *uses, int count, Shape *shape, Error *error) {
  for (int i = 0; i < count; i++) {
    if (!is_element_target(&uses[i])) continue;
    *shape = uses[i].array->shape;
    return true;
  }
  Shape widest = {0};
  for (int i = 0; i < count; i++) {
    const Name *name = uses[i].name;
    if (uses[i].array && !name->assigned &&
        (name->read || (name->read_per_output && use_is_single(&uses[i]))))
      widen(&widest, &uses[i].array->shape);
  }
  return shape_make(shape, "the formula's shape", widest.rank, widest.dims, error);
}

// NumPy's max(x, 1) is a reduction.
static const char *advice_on_shapes(const Tree *tree) {
  for (const Node *node = tree->nodes; node < tree->nodes + tree->node_count; node++) {
    if (node->op != OP_MAX && node->op != OP_MIN) continue;
    const Node *second = &tree->nodes[node->arguments[1]];
    if (second->op == OP_NEGATE) second = &tree->nodes[second->arguments[0]];
    if (second->op == OP_CONSTANT && second->constant < MAX_RANK &&
        second->constant == floor(second->constant))
      return node->op == OP_MAX ? "; for the largest along an axis, write maxOf"
                                : "; for the least along an axis, write minOf";
  }
  return "";
}

static bool describe(const Tree *tree, const Use *use, const Shape *shape, Binding *binding,
                     Error *error) {
  const Name *name = use->name;
  const Array *array = use->array;
  if (!array) return true;
  *binding = (Binding){.dtype = (uint8_t)array->dtype,
                       .rank = (uint8_t)array->shape.rank,
                       .single = use_is_single(use)};
  int64_t steps[MAX_RANK] = {0};
  bool fits = shape_broadcast_steps(&array->shape, shape, steps) || binding->single;
  if (is_element_target(use) && !shape_equal(&array->shape, shape) &&
      !(binding->single && shape_size(shape) == 1)) {
    return MISTAKE(error, name->first_use, "the target '%s' has shape %s, but the first has %s",
                   name->text, shape_text(&array->shape).text, shape_text(shape).text);
  }
  if (!fits && name->read) {
    return MISTAKE(error, name->first_use,
                   "'%s' has shape %s, which does not broadcast to the formula's %s%s", name->text,
                   shape_text(&array->shape).text, shape_text(shape).text, advice_on_shapes(tree));
  }
  for (int axis = 0; axis < shape->rank; axis++) {
    if (steps[axis] != 0 || shape->dims[axis] == 1) binding->axes |= (uint8_t)(1U << axis);
  }
  return true;
}

static bool is_only_scattered(const Name *name) {
  return !name->read && !name->read_per_output && !name->gathered && !name->assigned;
}

// For two names of memory that overlaps, or for one name twice.
static bool check_indexed_race(const Name *a, const Name *b, Error *error) {
  bool races = a->scattered ? !is_only_scattered(b) : a->gathered && b->assigned;
  if (!races) return true;
  return MISTAKE(error, a->first_use,
                 "'%s' is %s through at, so this formula cannot also %s %s'%s'; use two formulas",
                 a->text, a->scattered ? "added to" : "read", b->assigned ? "assign to" : "read",
                 a == b ? "" : "the same memory as ", b->text);
}

// Two names for one array are one; any other overlap with a target is a race.
static bool find_alias(const Use *uses, int index, Binding *binding, Error *error) {
  const Use *own = &uses[index];
  binding->alias_of = (uint8_t)index;
  if (!check_indexed_race(own->name, own->name, error)) return false;
  for (int i = index - 1; own->array && i >= 0; i--) {
    const Array *other = uses[i].array;
    if (!other || !arrays_overlap(own->array, other)) continue;
    if (!check_indexed_race(own->name, uses[i].name, error) ||
        !check_indexed_race(uses[i].name, own->name, error))
      return false;
    bool reduces = own->name->assigned_reduction || uses[i].name->assigned_reduction;
    if (other->data == own->array->data && shape_equal(&other->shape, &own->array->shape) &&
        !(reduces && own->name->assigned && uses[i].name->assigned)) {
      binding->alias_of = (uint8_t)i;
    } else if (own->name->assigned || uses[i].name->assigned) {
      return MISTAKE(error, own->name->first_use, "'%s' overlaps '%s', and one of them is written",
                     own->name->text, uses[i].name->text);
    }
  }
  return true;
}

static DType find_precision(const Use *uses, int count) {
  bool any[2] = {false, false};  // among larger arrays, and among one-element ones
  bool doubles[2] = {false, false};
  for (int i = 0; i < count; i++) {
    if (!uses[i].array || (uses[i].name->assigned_reduction && use_is_single(&uses[i]))) continue;
    any[use_is_single(&uses[i])] = true;
    doubles[use_is_single(&uses[i])] |= dtype_real(uses[i].array->dtype) == FLOAT64;
  }
  return (any[0] ? doubles[0] : !any[1] || doubles[1]) ? FLOAT64 : FLOAT32;
}

static void describe_table(const Bound *bound, Binding *binding, FormulaArguments *arguments) {
  const Interpolator *interpolator = (const Interpolator *)bound->array;
  const Table *table = &interpolator->table;
  binding->dtype = (uint8_t)table->dtype;
  binding->rank = (uint8_t)table->rank;
  binding->stacked = interpolator->stacked;
  binding->clamps = bound->outside == OUTSIDE_CLAMP;
  binding->even = table_is_even(table);
  binding->taps = method_taps(table->method) & 7;
  arguments->words[binding->extra].value = bound->value;
  arguments->words[binding->extra + 1].data = (void *)table;
}

static bool fill_words(const Use *use, int index, Signature *signature, FormulaArguments *arguments,
                       Error *error) {
  const Name *name = use->name;
  Binding *binding = &signature->bindings[index];
  binding->kind = (uint8_t)use->bound->kind;
  if (!use->bound->array) {
    arguments->words[index].value = use->bound->value;
    return true;
  }
  arguments->words[index].data = use->bound->array->data;
  if (!name->called && !name->gathered && !name->scattered) return true;
  int extras = name->called ? 2 : binding->rank;
  if (signature->words + extras > MAX_FORMULA_WORDS ||
      (name->called && signature->tables == MAX_FORMULA_TABLES)) {
    return MISTAKE(error, name->first_use,
                   "a formula may call at most %d tables; and its bound names, the axes of those "
                   "used through at, "
                   "and two for each table may add up to at most %d",
                   MAX_FORMULA_TABLES, MAX_FORMULA_WORDS);
  }
  binding->extra = signature->words;
  signature->words = (uint8_t)(signature->words + extras);
  if (name->called) {
    binding->ordinal = signature->tables++;
    describe_table(use->bound, binding, arguments);
    return true;
  }
  for (int axis = 0; axis < extras; axis++)
    arguments->words[binding->extra + axis].length = use->bound->array->shape.dims[axis];
  return true;
}

static void share_tallies(const Use *uses, int count, Signature *signature) {
  int targets = 0;
  for (int i = 0; i < count; i++) targets += uses[i].name->scattered;
  int share = TALLY_SCALARS;
  while (share * targets > TALLY_SCALARS) share /= 2;
  uint8_t tallied = 0;
  for (int i = 0; i < count && targets > 0; i++) {
    const Array *array = uses[i].array;
    if (!uses[i].name->scattered || shape_size(&array->shape) * dtype_parts(array->dtype) > share)
      continue;
    signature->bindings[i].tallied = true;
    signature->bindings[i].ordinal = tallied++;
    signature->tally_share = (uint16_t)share;
  }
}

bool formula_link(const Call *call, const Tree *tree, const Use *uses, int count,
                  Signature *signature, FormulaArguments *arguments) {
  Error *error = call->error;
  Shape shape;
  for (int i = 0; i < count; i++) {
    if (!check_bound(call, &uses[i])) return false;
  }
  if (!find_shape(uses, count, &shape, error)) return false;
  int64_t size = shape_size(&shape);
  *signature = (Signature){.precision = (uint8_t)find_precision(uses, count),
                           .rank = (uint8_t)shape.rank,
                           .wide = size > 1 << 30,
                           .words = (uint8_t)count};
  *arguments =
      (FormulaArguments){.outer = 1, .length = size, .inner = 1, .parts = 1, .part_length = size};
  for (int axis = 0; axis < shape.rank; axis++) {
    arguments->dims[axis] = shape.dims[axis];
    if (shape.dims[axis] == 1) signature->unit_axes |= (uint8_t)(1U << axis);
  }
  for (int i = 0; i < count; i++) {
    if (!describe(tree, &uses[i], &shape, &signature->bindings[i], error) ||
        !find_alias(uses, i, &signature->bindings[i], error) ||
        !fill_words(&uses[i], i, signature, arguments, error))
      return false;
  }
  share_tallies(uses, count, signature);
  return tree->reduction == NO_NODE ||
         link_reductions(tree, uses, count, &shape, signature, arguments, error);
}
