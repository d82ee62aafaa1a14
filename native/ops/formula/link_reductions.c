#include "ops/formula/link_reductions.h"

// A reduction is cut into about this many parts in all, but none shorter than this. The cuts depend
// on the shape alone, so sums repeat bit for bit.
#define WANTED_PARTS 1024
#define MIN_PART_ELEMENTS 2048
// So that the partial results of all reductions take no more room than an input of floats.
#define MIN_PART_LENGTH (MAX_REDUCTIONS * (int64_t)sizeof(Partial) / 4)
#define EXACT_IN_FLOAT (1 << 24)

static bool find_axes(const Node *node, int rank, unsigned *axes) {
  *axes = node->integer_count == 0 ? (1U << rank) - 1 : 0;
  for (int i = 0; i < node->integer_count; i++) {
    int axis = node->integers[i] + (node->integers[i] < 0 ? rank : 0);
    if (axis < 0 || axis >= rank || (*axes >> axis) & 1) return false;
    *axes |= 1U << axis;
  }
  return true;
}

// The reduced axes may be left out, or kept with length 1.
static bool has_result_shape(const Use *use, const Shape *shape, unsigned axes) {
  Shape kept = *shape;
  Shape dropped = {0};
  for (int a = 0; a < shape->rank; a++) {
    if ((axes >> a) & 1) {
      kept.dims[a] = 1;
    } else {
      dropped.dims[dropped.rank++] = shape->dims[a];
    }
  }
  const Shape *given = &use->array->shape;
  return shape_size(&dropped) == 1 ? use_is_single(use)
                                   : shape_equal(given, &dropped) || shape_equal(given, &kept);
}

static bool check_holds_positions(const Tree *tree, const Use *use, int64_t length, Error *error) {
  const Name *name = use->name;
  if (length <= EXACT_IN_FLOAT || dtype_real(use->array->dtype) == FLOAT64) return true;
  bool finds_position = false;
  for (const Node *node = tree->nodes; node < tree->nodes + tree->node_count; node++) {
    finds_position |= node->op == OP_REDUCE && node->reduction >= REDUCE_ARGMIN;
    if (node->op != OP_STORE) continue;
    if (finds_position && &tree->names[node->name] == name) {
      return MISTAKE(error, node->position,
                     "a float cannot hold every position past 2^24; make '%s' FLOAT64", name->text);
    }
    finds_position = false;
  }
  return true;
}

static void cut_into_parts(FormulaArguments *arguments) {
  int64_t width = min64(arguments->inner, 256);
  int64_t lines = arguments->outer * divide_up(arguments->inner, width);
  int64_t least = max64(MIN_PART_ELEMENTS / width, MIN_PART_LENGTH);
  // One line's parts are combined by one group of threads, so it has fewer.
  int64_t parts =
      clamp64(divide_up(WANTED_PARTS, max64(lines, 2)), 1, arguments->length / MIN_PART_LENGTH);
  arguments->part_length = round_up(divide_up(arguments->length, parts), least);
  arguments->parts = divide_up(arguments->length, arguments->part_length);
}

bool link_reductions(const Tree *tree, const Use *uses, int count, const Shape *shape,
                     Signature *signature, FormulaArguments *arguments, Error *error) {
  unsigned axes;
  const Node *first = &tree->nodes[tree->reduction];
  if (!find_axes(first, shape->rank, &axes)) return REFUSE_AS_ONE_PASS(error, first->position);
  arguments->length = 1;
  for (int a = 0; a < shape->rank; a++) {
    bool reduced = (axes >> a) & 1;
    *(reduced     ? &arguments->length
      : axes >> a ? &arguments->outer
                  : &arguments->inner) *= shape->dims[a];
    if (!reduced && axes >> a && axes % (1U << a)) signature->parted_axes = (uint8_t)axes;
  }
  cut_into_parts(arguments);
  if (__builtin_popcount(axes) == 1 && arguments->length <= MAX_COMPONENTS) {
    signature->short_length = (uint8_t)arguments->length;
    signature->short_axis = (uint8_t)__builtin_ctz(axes);
  }
  for (const Use *use = uses; use < uses + count; use++) {
    bool is_target = use->name->assigned_reduction;
    if ((is_target || (use->name->read_per_output && !use_is_single(use))) &&
        !has_result_shape(use, shape, axes))
      return REFUSE_AS_ONE_PASS(error, first->position);
    if (is_target && !check_holds_positions(tree, use, arguments->length, error)) return false;
  }
  return true;
}
