#include "command/remap.h"

Remap remap_make(DType from_type, const void *from, DType to_type, void *to) {
  return (Remap){.from = from, .to = to, .from_type = from_type, .to_type = to_type, .scale = 1};
}

RemapAxis *remap_add(Remap *remap, int64_t length, int64_t mapped_step, int64_t walked_step) {
  RemapAxis *axis = &remap->axes[remap->rank++];
  *axis = (RemapAxis){.length = length,
                      .step = walked_step,
                      .mapped_length = length,
                      .mapped_step = mapped_step,
                      .tiles = 1};
  return axis;
}

bool remap_axis_is_plain(const RemapAxis *axis) {
  return axis->tiles == 1 && axis->shift == 0 && axis->length <= axis->mapped_length;
}

void remap_simplify(Remap *remap) {
  int kept = 0;
  for (int i = 0; i < remap->rank; i++) {
    RemapAxis axis = remap->axes[i];
    if (remap_axis_is_plain(&axis) && axis.length == 1) continue;
    const RemapAxis *before = kept > 0 ? &remap->axes[kept - 1] : NULL;
    if (before && remap_axis_is_plain(before) && remap_axis_is_plain(&axis) &&
        before->step == axis.step * axis.length &&
        before->mapped_step == axis.mapped_step * axis.length) {
      axis.length *= before->length;
      axis.mapped_length = axis.length;
      kept--;
    }
    remap->axes[kept++] = axis;
  }
  remap->rank = kept;
  if (kept == 0) remap_add(remap, 1, 1, 1);
}

int remap_transposed_axis(const Remap *remap) {
  const RemapAxis *last = &remap->axes[remap->rank - 1];
  if (!remap_only_moves(remap) || remap->scatters || last->step != 1 || last->mapped_step == 1 ||
      last->length < TRANSPOSE_TILE / 4)
    return -1;
  int down = -1;
  for (int axis = 0; axis < remap->rank; axis++) {
    const RemapAxis *along = &remap->axes[axis];
    if (!remap_axis_is_plain(along)) return -1;
    if (along->mapped_step == 1 && along->length >= TRANSPOSE_TILE / 4) down = axis;
  }
  return down;
}

int64_t remap_tile_count(const Remap *remap, int down) {
  int64_t count = 1;
  for (int axis = 0; axis < remap->rank; axis++) count *= tiles_along(remap, axis, down);
  return count;
}

// The least and the greatest offset on one side.
typedef struct {
  int64_t low, high;
} Extent;

static void extend(Extent *extent, int64_t count, int64_t step) {
  *(step < 0 ? &extent->low : &extent->high) += (count - 1) * step;
}

void remap_accesses(const Remap *remap, Accesses *list) {
  Extent walked = {0, 0};
  Extent mapped = {0, 0};
  int64_t visits = 1;
  for (const RemapAxis *axis = remap->axes; axis < remap->axes + remap->rank; axis++) {
    extend(&walked, axis->length, axis->step);
    extend(&walked, axis->tiles, axis->tile_step);
    extend(&mapped, remap_axis_is_plain(axis) ? axis->length : axis->mapped_length,
           axis->mapped_step);
    visits *= axis->length * axis->tiles;
  }
  Extent from = remap->scatters ? walked : mapped;
  Extent to = remap->scatters ? mapped : walked;
  int64_t size = dtype_bytes(remap->from_type);
  add_access(list, ACCESS_READ, (const char *)remap->from + from.low * size,
             (from.high - from.low + 1) * size);
  size = dtype_bytes(remap->to_type);
  const char *first = (const char *)remap->to + to.low * size;
  int64_t span = to.high - to.low + 1;
  if (remap->effect != REMAP_COPY || remap->scatters || visits < span)
    add_access(list, ACCESS_READ, first, span * size);
  add_access(list, ACCESS_WRITE, first, span * size);
}
