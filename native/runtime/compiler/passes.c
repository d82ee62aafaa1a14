#include "runtime/compiler/passes.h"

#include <string.h>

int64_t transform_items(const WholeTransform *whole) {
  return shape_span(&whole->shape, 0, __builtin_ctz(whole->axes));
}

bool lines_are_same(const Lines *a, const Lines *b) {
  return memcmp(a, b, sizeof *a) == 0;
}

static Family family_along(const WholeTransform *whole, int axis) {
  if (whole->trig_type == 0) return axis == whole->halved ? FAMILY_REAL : FAMILY_COMPLEX;
  if (whole->trig_type == 1) return whole->sine ? FAMILY_SINE_1 : FAMILY_COSINE_1;
  return whole->trig_type == 4 ? FAMILY_TRIG_4 : FAMILY_TRIG_2_3;
}

static Lines lines_along(const WholeTransform *whole, int parts, int axis) {
  Shape shape = whole->shape;
  if (whole->halved != NOT_HALVED && whole->halved != axis)
    shape.dims[whole->halved] = shape.dims[whole->halved] / 2 + 1;
  return (Lines){family_along(whole, axis), whole->precision,
                 (int)(shape_span(&shape, 0, axis) / parts), (int)shape.dims[axis],
                 (int)shape_span(&shape, axis + 1, shape.rank)};
}

// Rows are the cheapest lines, so a pair of transforms starts and ends with them, and meets in
// columns.
int order_axes(const WholeTransform *whole, int parts, const Lines *before, int axes[MAX_RANK]) {
  int free_axes[MAX_RANK];
  int free_count = 0;
  int continued = -1;
  bool halved_first = whole->halved != NOT_HALVED && !whole->inverse;
  for (int axis = 0; axis < whole->shape.rank; axis++) {
    if (!((whole->axes >> axis) & 1) || axis == whole->halved ||
        (whole->shape.dims[axis] == 1 && !whole->trig_type))
      continue;
    Lines lines = lines_along(whole, parts, axis);
    if (!halved_first && lines_are_same(&lines, before)) continued = free_count;
    free_axes[free_count++] = axis;
  }
  bool halved_last = whole->halved != NOT_HALVED && whole->inverse;
  bool rises = halved_last || (continued >= 0 && continued < free_count - 1);
  int count = 0;
  if (halved_first) axes[count++] = whole->halved;
  if (continued >= 0) axes[count++] = free_axes[continued];
  for (int n = 0; n < free_count; n++) {
    int i = rises ? n : free_count - 1 - n;
    if (i != continued) axes[count++] = free_axes[i];
  }
  if (halved_last) axes[count++] = whole->halved;
  return count;
}

static Region side_of(const Lines *lines, bool is_transformed, const char *whole, int part) {
  bool spectral = lines->family == FAMILY_REAL && is_transformed;
  DType dtype = spectral || lines->family == FAMILY_COMPLEX ? dtype_complex(lines->precision)
                                                            : lines->precision;
  Region region = {
      whole, side_size(lines, spectral ? SIDE_SPECTRUM : SIDE_SIGNAL), dtype, true, false, 0};
  if (whole) region.first += part * region_bytes(&region);
  return region;
}

// The scale comes where the plain commands have it, so that both overflow for the same data.
static void place_scale(Step *step, int number, int count) {
  const WholeTransform *whole = step->whole;
  bool is_type_3 =
      step->lines.family == FAMILY_TRIG_2_3 && whole->inverse != (whole->trig_type == 3);
  int place = is_type_3 || whole->trig_type == 1 ? 0 : count - 1;
  step->scale = number == place ? whole->scale : 1;
  step->scales_input = is_type_3 || (step->lines.family == FAMILY_REAL && whole->inverse);
}

Step make_pass(const WholeTransform *whole, int parts, int part, const int *axes, int number,
               int count) {
  const char *between = array_between(whole);
  const char *in = number == 0 ? whole->in : between;
  bool last = number == count - 1;
  Step step = {.kind = STEP_PASS,
               .part = part,
               .lines = lines_along(whole, parts, axes[number]),
               .whole = whole,
               .consumes = last && in == whole->spare};
  place_scale(&step, number, count);
  step.in = side_of(&step.lines, whole->inverse, in, part);
  step.out = side_of(&step.lines, !whole->inverse, last ? whole->out : between, part);
  step.out.is_written = true;
  return step;
}

Region tiles_between(const WholeTransform *whole, int parts, int64_t least_length) {
  int last = whole->shape.rank - 1;
  if (last < 1 || whole->axes != 3U << (last - 1) || whole->halved == last - 1) return (Region){0};
  Lines columns = lines_along(whole, parts, last - 1);
  if (columns.length < least_length || columns.inner < least_length / 2 ||
      columns.length % TILE_ROWS != 0)
    return (Region){0};
  Region tiles = side_of(&columns, false, NULL, 0);
  tiles.tiled_columns = columns.inner;
  return tiles;
}

void pass_through_tiles(Step *step, int number, Region tiles) {
  tiles.first += step->part * region_bytes(&tiles);
  tiles.is_written = number == 0;
  *(number == 0 ? &step->out : &step->in) = tiles;
  step->consumes = number == 1 || step->whole->in == step->whole->spare;
}
