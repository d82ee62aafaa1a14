#include "runtime/compiler/graph/passes.h"

#include <string.h>

// Short rows are offered to the back end in tiles of up to this many elements.
#define PACKED_ELEMENTS 1024

// The passes of one axis, or of a tile's two.
typedef struct {
  int count;
  Pass passes[2];
} Leg;

static Family family_along(const Transform *transform, int axis) {
  if (transform->trig_type == 0) return axis == transform->halved ? FAMILY_REAL : FAMILY_COMPLEX;
  if (transform->trig_type == 1) return transform->sine ? FAMILY_SINE_1 : FAMILY_COSINE_1;
  return transform->trig_type == 4 ? FAMILY_TRIG_4 : FAMILY_TRIG_2_3;
}

static Lines lines_along(const Vertex *vertex, int axis) {
  const Transform *transform = &vertex->node->transform;
  Shape shape = transform->shape;
  if (transform->halved != NOT_HALVED && transform->halved != axis)
    shape.dims[transform->halved] = shape.dims[transform->halved] / 2 + 1;
  return (Lines){family_along(transform, axis), transform->precision,
                 (int)(shape_span(&shape, 0, axis) / vertex->members), (int)shape.dims[axis],
                 .inner = (int)shape_span(&shape, axis + 1, shape.rank)};
}

static bool is_transformed(const Transform *transform, int axis) {
  return axis >= 0 && (transform->axes >> axis) & 1 &&
         (transform->shape.dims[axis] > 1 || transform->trig_type || axis == transform->halved);
}

static bool make_tiles(const Backend *backend, Lines *lines, int64_t rows, bool goes_down) {
  Lines tiles = *lines;
  tiles.outer /= (int)rows;
  tiles.rows = (int)rows;
  tiles.goes_down = goes_down;
  const bool is_made = rows > 1 && lines->inner == 1 &&
                       (lines->family == FAMILY_COMPLEX || lines->length % 2 == 0) &&
                       !backend->ops->refuse_lines(backend, &tiles) &&
                       backend->ops->prefers_tiles(backend, &tiles);
  if (is_made) *lines = tiles;
  return is_made;
}

// A long real line goes as a complex one.
static Pass factor_pass(const Lines *lines, int length, bool is_second_factor) {
  const int partner = lines->length / length;
  return (Pass){.lines = {FAMILY_COMPLEX, lines->precision, lines->outer, length,
                          partner * lines->inner, .partner = partner, is_second_factor},
                .halves = lines->family == FAMILY_REAL};
}

static void swap_factors(Leg *leg) {
  *leg = (Leg){2, {leg->passes[1], leg->passes[0]}};
}

static Leg leg_along(const Backend *backend, const Vertex *vertex, int axis) {
  const Transform *transform = &vertex->node->transform;
  Lines lines = lines_along(vertex, axis);
  const bool halves = lines.family == FAMILY_REAL;
  const bool has_columns = is_transformed(transform, axis - 1);
  int64_t rows = max64(PACKED_ELEMENTS / lines.length, 1);
  while (lines.outer % rows != 0) rows--;
  const bool is_whole = transform->trig_type ||
                        (has_columns && transform->halved != axis - 1 &&
                         make_tiles(backend, &lines, transform->shape.dims[axis - 1], true)) ||
                        make_tiles(backend, &lines, rows, false);
  const int factor = is_whole ? 0 : backend->ops->first_factor(backend, &lines);
  if (!factor) return (Leg){1, {{lines, .halves = halves}}};
  Leg leg = {
      2, {factor_pass(&lines, factor, false), factor_pass(&lines, lines.length / factor, true)}};
  if (transform->inverse) swap_factors(&leg);
  return leg;
}

// A long line starts with either factor.
static bool starts_on(Leg *leg, const Lines *lines) {
  if (leg->count == 2 && memcmp(&leg->passes[1].lines, lines, sizeof *lines) == 0)
    swap_factors(leg);
  return memcmp(&leg->passes[0].lines, lines, sizeof *lines) == 0;
}

static void add_leg(Vertex *vertex, Leg leg) {
  leg.passes[0].twists = leg.passes[1].follows_twist = leg.count == 2;
  for (int i = 0; i < leg.count; i++) vertex->passes[vertex->pass_count++] = leg.passes[i];
}

// A pair of transforms starts and ends with rows, which maps like best, and meets in columns.
Lines order_passes(const Backend *backend, Vertex *vertex, const Lines *before) {
  const Transform *transform = &vertex->node->transform;
  Leg halved = {0};
  Leg others[MAX_RANK];  // from the last axis to the first
  int count = 0;
  int continued = -1;
  for (int axis = transform->shape.rank - 1; axis >= 0; axis--) {
    if (!is_transformed(transform, axis)) continue;
    Leg *leg = axis == transform->halved ? &halved : &others[count++];
    *leg = leg_along(backend, vertex, axis);
    if (starts_on(leg, before) && leg != &halved) continued = count - 1;
    axis -= leg->passes->lines.goes_down;
  }
  const bool halved_first = halved.count && !transform->inverse;
  if (halved_first) continued = -1;
  const bool rises = (halved.count && !halved_first) || continued > 0;
  vertex->pass_count = 0;
  if (halved_first) add_leg(vertex, halved);
  if (continued >= 0) add_leg(vertex, others[continued]);
  for (int n = 0; n < count; n++) {
    const int i = rises ? count - 1 - n : n;
    if (i != continued) add_leg(vertex, others[i]);
  }
  if (!halved_first) add_leg(vertex, halved);
  return vertex->passes[vertex->pass_count - 1].lines;
}
