#include "ops/formula/stages/shapes.h"

#include <inttypes.h>
#include <math.h>

#include "formula/vocabulary.h"

int shape_number(Cutter *cutter, const Shape *shape) {
  int number = 0;
  while (number < cutter->shapes.count && !shape_equal(shape_at(cutter, number), shape)) number++;
  Shape copy = *shape;
  bool is_known = number < cutter->shapes.count;
  return is_known || list_append(&cutter->shapes, &copy, sizeof copy, cutter->error) ? number : 0;
}

Shape grid_of(const Use *use) {
  Shape grid = {.rank = use->array->shape.rank - use->bound->order};
  for (int axis = 0; axis < grid.rank; axis++)
    grid.dims[axis] = use->array->shape.dims[axis + use->bound->order];
  return grid;
}

static Facts *facts_of(const Cutter *cutter, const Node *node) {
  return &cutter->facts[node - cutter->tree->nodes];
}

int operand_count(const Cutter *cutter, const Node *node) {
  Op op = facts_of(cutter, node)->op;
  return op == OP_TRIDIAGONAL ? 4 : takes_whole_arrays(op) ? 1 : MAX_COMPONENTS;
}

static int frame_number(Cutter *cutter, const Node *node, const Shape *given) {
  Shape checked;
  Error cause = {0};
  if (!shape_make(&checked, "its shape", given->rank, given->dims, &cause))
    return MISTAKE(cutter->error, node->position, "%s", cause.message);
  int shape = shape_number(cutter, given);
  int frame = 0;
  while (frame < cutter->frame_count && cutter->frames[frame] != shape) frame++;
  if (frame == MAX_FRAMES)
    return MISTAKE(cutter->error, node->position, "a formula may work on at most %d shapes",
                   MAX_FRAMES);
  cutter->frames[frame] = shape;
  cutter->frame_count += frame == cutter->frame_count;
  return frame;
}

// Where nothing else tells: that of `over`, of the first target, or of all that is read.
static Shape formula_shape(const Cutter *cutter) {
  if (cutter->settings->has_shape) return cutter->settings->shape;
  Shape widest = {0};
  for (const Use *use = cutter->uses; use < cutter->uses + cutter->tree->name_count; use++) {
    Shape grid = use->array ? grid_of(use) : (Shape){0};
    if (use->name->assigned && !use->name->assigned_reduction && shape_size(&grid) > 1) return grid;
    if (use->name->read && !use->name->assigned) shape_widen(&widest, &grid);
  }
  return widest;
}

static Shape statement_shape(const Cutter *cutter, const Node *node) {
  return node->target == NO_NAME ? formula_shape(cutter) : grid_of(&cutter->uses[node->target]);
}

static void show(Facts *facts, const Shape *shape) {
  facts->shape = *shape;
  facts->shows = shape_size(shape) > 1 ? SHOWS_SHAPE : SHOWS_ONE_ELEMENT;
}

static void combine(Facts *facts, const Facts *argument) {
  shape_widen(&facts->shape, &argument->shape);
  facts->shows = (Showing)max64(facts->shows, argument->shows);
  facts->is_placed |= argument->is_placed;
  facts->is_random |= argument->is_random;
  facts->uses_components |= argument->uses_components;
  facts->scalars |= argument->scalars;
  if (facts->halved == 0) facts->halved = argument->halved;
  if (facts->real_length == 0) facts->real_length = argument->real_length;
}

// The shape of what these facts combine, when it is taken as a whole.
static Shape whole_shape(const Cutter *cutter, const Node *node, const Facts *facts) {
  const Settings *settings = cutter->settings;
  int64_t steps[MAX_RANK];
  bool is_open = facts->is_placed || facts->shows == SHOWS_NOTHING;
  if (is_open && settings->has_shape &&
      shape_broadcast_steps(&facts->shape, &settings->shape, steps))
    return settings->shape;
  if (facts->shows == SHOWS_SHAPE || !is_open || (node->op == OP_SCATTER && !facts->is_placed))
    return facts->shape;
  return takes_whole_arrays(facts_of(cutter, node)->op) ? statement_shape(cutter, node)
                                                        : formula_shape(cutter);
}

static double fold(Op op, double a, double b) {
  switch (op) {
    case OP_LET:
      return a;
    case OP_ADD:
      return a + b;
    case OP_SUBTRACT:
      return a - b;
    case OP_MULTIPLY:
      return a * b;
    case OP_DIVIDE:
      return a / b;
    case OP_REMAINDER:
      return fmod(a, b);
    case OP_NEGATE:
      return -a;
    case OP_FLOOR:
      return floor(a);
    case OP_CEIL:
      return ceil(a);
    case OP_RINT:
      return rint(a);
    case OP_ROUND:
      return floor(a + 0.5);
    case OP_MIN:
      return a < b ? a : b;
    case OP_MAX:
      return a > b ? a : b;
    case OP_POW:
      return pow(a, b);
    case OP_SQRT:
      return sqrt(a);
    default:
      return NAN;
  }
}

// NaN if the host cannot work it out.
static double constant_of(const Cutter *cutter, const Node *node) {
  if (node->op == OP_CONSTANT) return node->constant;
  if (node->op == OP_LOAD)
    return cutter->uses[node->name].array ? NAN : cutter->uses[node->name].bound->value;
  if (node->op == OP_SIZE) {
    Shape shape = statement_shape(cutter, node);
    int axis = node->integers[0] + (node->integers[0] < 0 ? shape.rank : 0);
    return axis >= 0 && axis < shape.rank ? (double)shape.dims[axis] : NAN;
  }
  double given[2] = {0, 0};
  for (int k = 0; k < 2 && node->arguments[k] != NO_NODE; k++)
    given[k] = cutter->facts[node->arguments[k]].constant;
  return isnan(given[0] + given[1]) ? NAN : fold(node->op, given[0], given[1]);
}

static int64_t whole_argument(Cutter *cutter, const Node *node, int k, const char *what,
                              double least) {
  const Facts *facts = &cutter->facts[node->arguments[k]];
  cutter->scalars |= facts->scalars;
  if (facts->constant == floor(facts->constant) && facts->constant >= least &&
      facts->constant <= (double)MAX_ELEMENTS)
    return (int64_t)facts->constant;
  MISTAKE(cutter->error, cutter->tree->nodes[node->arguments[k]].position,
          "'%s' needs %s here: a whole number, made by plain arithmetic of numbers, bound scalars "
          "and size",
          cutter->uses[node->name].name->text, what);
  return 1;
}

static void find_axes(Cutter *cutter, const Node *node, int rank) {
  Facts *facts = facts_of(cutter, node);
  const bool is_call = node->op == OP_TABLE;
  const char *label = is_call ? cutter->uses[node->name].name->text : node->label;
  const int first = is_call ? operand_count(cutter, node) : 0;
  facts->axes = first == node->integer_count ? (1U << rank) - 1 : 0;
  facts->last_axis = rank - 1;
  if (is_call && rank == 0)
    MISTAKE(cutter->error, node->position,
            "'%s' needs an argument with an axis; if no array shows its shape, call over(...)",
            label);
  for (int k = first; k < node->integer_count && is_well(cutter); k++) {
    int64_t given = is_call ? whole_argument(cutter, node, k, "an axis", -1e9) : node->integers[k];
    int64_t axis = given + (given < 0 ? rank : 0);
    if (axis < 0 || axis >= rank) {
      MISTAKE(cutter->error, node->position,
              "'%s' names axis %" PRId64 ", but its argument has %d axes", label, given, rank);
    } else if ((facts->axes >> axis) & 1) {
      MISTAKE(cutter->error, node->position, "'%s' names axis %d twice", label, (int)axis);
    } else {
      facts->axes |= 1U << (facts->last_axis = (int)axis);
    }
  }
}

static int64_t real_length_of(Cutter *cutter, const Node *node, const Facts *facts) {
  const int from_end = facts->shape.rank - facts->last_axis;
  const int64_t bins = facts->shape.dims[facts->last_axis];
  const Shape hints[] = {node->target == NO_NAME ? (Shape){0} : statement_shape(cutter, node),
                         cutter->settings->has_shape ? cutter->settings->shape : (Shape){0}};
  if (facts->halved == from_end && facts->real_length / 2 + 1 == bins) return facts->real_length;
  for (const Shape *hint = hints; hint < hints + 2; hint++) {
    if (from_end <= hint->rank && hint->dims[hint->rank - from_end] / 2 + 1 == bins)
      return hint->dims[hint->rank - from_end];
  }
  if (bins == 1)
    MISTAKE(cutter->error, node->position,
            "'irfft' needs at least 2 bins, unless its target shows the length");
  return 2 * (bins - 1);
}

static void resize(Cutter *cutter, const Node *node, Shape *shape) {
  const int count = node->integer_count - 1;
  if (count > shape->rank) {
    MISTAKE(cutter->error, node->position,
            "'resize' was given %d lengths, but its argument has %d axes", count, shape->rank);
    return;
  }
  for (int k = 0; k < count; k++)
    shape->dims[shape->rank - count + k] =
        whole_argument(cutter, node, 1 + k, "a length of at least 1", 1);
}

// For a node whose facts are still those of its operands.
static void take_whole(Cutter *cutter, const Node *node, Facts *facts) {
  const bool is_guessed = facts->shows != SHOWS_SHAPE &&
                          (facts->is_placed || facts->shows == SHOWS_NOTHING) &&
                          !cutter->settings->has_shape;
  facts->shape = whole_shape(cutter, node, facts);
  if (facts->op != OP_RESIZE && facts->op != OP_NEIGHBOUR)
    find_axes(cutter, node, facts->shape.rank);
  if (is_guessed && (facts->op == OP_RFFT || facts->op == OP_RESIZE))
    MISTAKE(cutter->error, node->position,
            "no array shows the shape of this argument, so call over(...)");
  if (!is_well(cutter)) return;
  int64_t *last = &facts->shape.dims[max64(facts->last_axis, 0)];
  if (is_guessed && facts->op == OP_IRFFT) *last = *last / 2 + 1;
  facts->inner = frame_number(cutter, node, &facts->shape);
  if (facts->op == OP_RFFT) {
    facts->halved = facts->shape.rank - facts->last_axis;
    facts->real_length = *last;
    *last = *last / 2 + 1;
  } else if (facts->op == OP_IRFFT) {
    *last = real_length_of(cutter, node, facts);
  } else if (facts->op == OP_RESIZE) {
    resize(cutter, node, &facts->shape);
  }
  for (int axis = 0; is_reduction(facts->op) && axis < facts->shape.rank; axis++) {
    if ((facts->axes >> axis) & 1) facts->shape.dims[axis] = 1;
  }
  bool ends_half = facts->op == OP_IRFFT || is_reduction(facts->op);
  if (ends_half && facts->halved && (facts->axes >> (facts->shape.rank - facts->halved)) & 1)
    facts->real_length = facts->halved = 0;
  if (is_well(cutter)) frame_number(cutter, node, &facts->shape);
  if (is_well(cutter)) show(facts, &facts->shape);
  facts->is_placed = facts->is_random = false;
}

static Op op_of(Cutter *cutter, const Node *node) {
  const Use *use = node->op == OP_TABLE ? &cutter->uses[node->name] : NULL;
  if (!use || use->bound->kind == BOUND_TABLE) return node->op;
  const LateFunction *function = find_late_function(use->name->text);
  if (node->integer_count >= function->least_arguments &&
      node->integer_count <= function->most_arguments)
    return function->op;
  MISTAKE(cutter->error, node->position, "'%s' needs %s%d argument%s, given %d", function->name,
          function->least_arguments < function->most_arguments ? "at least " : "",
          function->least_arguments, function->least_arguments == 1 ? "" : "s",
          node->integer_count);
  return OP_LET;
}

void refuse_no_components(Cutter *cutter, const Node *node) {
  MISTAKE(cutter->error, node->position,
          "'%s' needs a value with components; over an array's elements write %s",
          cutter->uses[node->name].name->text,
          facts_of(cutter, node)->op == OP_DOT ? "sum(a * b)" : "sqrt(sum(abs2(a)))");
}

static void find_own_shape(Cutter *cutter, const Node *node) {
  Facts *facts = facts_of(cutter, node);
  const Op op = op_of(cutter, node);
  *facts = (Facts){op, .inner = NO_FRAME, .constant = constant_of(cutter, node),
                   .is_random = op == OP_RAND || op == OP_RANDN};
  facts->is_placed = facts->is_random || op == OP_INDEX || op == OP_MODE || op == OP_SIZE;
  for (int k = 0; k < (op == OP_GATHER ? 1 : operand_count(cutter, node)); k++) {
    if (node->arguments[k] != NO_NODE) combine(facts, &cutter->facts[node->arguments[k]]);
  }
  facts->uses_components |= op == OP_VEC ||
                            (node->name != NO_NAME && cutter->uses[node->name].bound->order > 0) ||
                            (op == OP_GATHER && node->name == NO_NAME &&
                             cutter->facts[node->arguments[1]].uses_components);
  // Before a mistake of shape could hide it.
  if ((op == OP_DOT || op == OP_NORM) && !facts->uses_components)
    refuse_no_components(cutter, node);
  if (op == OP_LOAD && cutter->uses[node->name].array) {
    Shape grid = grid_of(&cutter->uses[node->name]);
    show(facts, &grid);
  } else if (op == OP_LOAD) {
    facts->scalars = (uint64_t)1 << node->name % 64;
  } else if (is_statement(op) || (op == OP_GATHER && node->name == NO_NAME)) {
    Shape shape = op == OP_STORE
                      ? grid_of(&cutter->uses[node->name])
                      : whole_shape(cutter, node,
                                    op == OP_GATHER ? &cutter->facts[node->arguments[1]] : facts);
    facts->inner = frame_number(cutter, node, &shape);
    facts->frames = (uint64_t)is_statement(op) << facts->inner;
  } else if (takes_whole_arrays(op) || is_reduction(op) || op == OP_NEIGHBOUR) {
    take_whole(cutter, node, facts);
  }
}

// A let that is used in several shapes must still have one value, unless only its place counts.
static void pin(Cutter *cutter, const Node *node, Facts *facts) {
  if (facts->op != OP_LET || __builtin_popcountll(facts->frames) < 2 || !facts->is_placed) return;
  if (facts->shows == SHOWS_SHAPE) facts->inner = frame_number(cutter, node, &facts->shape);
  for (int frame = 0; facts->shows != SHOWS_SHAPE && facts->is_random && frame < MAX_FRAMES;
       frame++) {
    if ((facts->frames >> frame) & 1 &&
        (facts->inner == NO_FRAME ||
         size_at(cutter, cutter->frames[frame]) < size_at(cutter, cutter->frames[facts->inner])))
      facts->inner = frame;
  }
}

static void pass_frames_down(Cutter *cutter, const Node *node) {
  Facts *facts = facts_of(cutter, node);
  pin(cutter, node, facts);
  if (facts->halved) facts->halved_around |= 1U << (facts->halved - 1);
  for (int k = 0; k < operand_count(cutter, node); k++) {
    if (node->arguments[k] == NO_NODE) continue;
    Facts *argument = &cutter->facts[node->arguments[k]];
    bool is_beside = facts->inner == NO_FRAME || (facts->op == OP_GATHER && k == 0);
    argument->frames |= is_beside ? facts->frames : (uint64_t)1 << facts->inner;
    if (is_beside || facts->op == OP_LET || facts->op == OP_TRIDIAGONAL || facts->op == OP_SCATTER)
      argument->halved_around |= facts->halved_around;
    if (facts->op == OP_IRFFT)
      argument->halved_around |= 1U << (facts->shape.rank - 1 - facts->last_axis);
  }
}

bool find_shapes(Cutter *cutter) {
  const Tree *tree = cutter->tree;
  shape_number(cutter, &(Shape){0});
  cutter->facts = TAKE(cutter, Facts, tree->node_count);
  for (int i = 0; i < tree->node_count && is_well(cutter); i++)
    find_own_shape(cutter, &tree->nodes[i]);
  for (int i = tree->node_count - 1; i >= 0 && is_well(cutter); i--) {
    if (cutter->facts[i].frames) pass_frames_down(cutter, &tree->nodes[i]);
  }
  return is_well(cutter);
}
