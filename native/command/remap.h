// One strided copy that serves for transposing, converting, padding, cropping, rolling, tiling and
// broadcast products. Both back ends compile this header.
//
// It walks every index of its axes. One side, the walked one, is addressed by plain steps. On the
// mapped side each index is shifted and then passed through the boundary rule.
#pragma once

#include "base/boundary.h"
#include "base/element.h"
#include "base/shape.h"
#include "command/access.h"

// Steps are in elements.
typedef struct {
  int64_t length, step;
  int64_t mapped_length, mapped_step, shift;
  // The axis is walked this many times, each time further along on both sides.
  int64_t tiles, tile_step, tile_shift;
} RemapAxis;

typedef enum { REMAP_COPY, REMAP_ADD, REMAP_MULTIPLY } RemapEffect;

// Complex to real keeps the real part.
typedef struct {
  const void *from;
  void *to;
  DType from_type, to_type;
  // Normally the mapped side is the source. Here it is the target, and what falls outside is lost.
  bool scatters;
  bool conjugates;
  RemapEffect effect;
  Boundary boundary;
  double scale;
  int rank;
  RemapAxis axes[MAX_RANK];
} Remap;

// A row runs along one tile of the last axis.
typedef struct {
  int64_t walked, mapped;  // offsets; the mapped one is that of index 0 on the last axis
  int64_t shift;           // on the last axis
  bool outside;
} RemapRow;

SHARED int64_t remap_rows(const Remap *remap) {
  int64_t rows = remap->axes[remap->rank - 1].tiles;
  for (int axis = 0; axis < remap->rank - 1; axis++) {
    rows *= remap->axes[axis].length * remap->axes[axis].tiles;
  }
  return rows;
}

SHARED RemapRow remap_row(const Remap *remap, int64_t number) {
  const RemapAxis *along = &remap->axes[remap->rank - 1];
  int64_t tile = along->tiles > 1 ? take_digit(&number, along->tiles) : 0;
  RemapRow row = {tile * along->tile_step, 0, along->shift + tile * along->tile_shift, false};
  for (int axis = remap->rank - 2; axis >= 0; axis--) {
    along = &remap->axes[axis];
    int64_t index = take_digit(&number, along->length);
    tile = along->tiles > 1 ? take_digit(&number, along->tiles) : 0;
    int64_t mapped = boundary_source(
        remap->boundary, index + along->shift + tile * along->tile_shift, along->mapped_length);
    row.walked += index * along->step + tile * along->tile_step;
    row.mapped += mapped * along->mapped_step;
    row.outside |= mapped == OUTSIDE;
  }
  return row;
}

SHARED bool remap_only_moves(const Remap *remap) {
  return remap->from_type == remap->to_type && remap->effect == REMAP_COPY && !remap->conjugates &&
         remap->scale == 1;
}

// The types and the effect are arguments so that a caller can make them constants.
SHARED void remap_put(const Remap *remap, RemapEffect effect, DType from_type, DType to_type,
                      Element value, int64_t to) {
  value.re *= remap->scale;
  value.im *= remap->conjugates && dtype_is_complex(from_type) ? -remap->scale : remap->scale;
  if (effect != REMAP_COPY) {
    Element old = element_load(remap->to, to_type, to);
    Element sum = {old.re + value.re, old.im + value.im};
    Element scaled = {old.re * value.re, old.im * value.re};
    value = effect == REMAP_ADD           ? sum
            : dtype_is_complex(from_type) ? element_times(old, value)
                                          : scaled;
  }
  element_store(remap->to, to_type, to, value);
}

// The general, slow way to handle one element.
SHARED void remap_element(const Remap *remap, RemapRow row, int64_t column) {
  const RemapAxis *along = &remap->axes[remap->rank - 1];
  int64_t index = boundary_source(remap->boundary, column + row.shift, along->mapped_length);
  bool outside = row.outside || index == OUTSIDE;
  int64_t walked = row.walked + column * along->step;
  int64_t mapped = row.mapped + index * along->mapped_step;
  if (outside && remap->scatters) return;
  Element value = {0, 0};
  if (!outside)
    value = element_load(remap->from, remap->from_type, remap->scatters ? walked : mapped);
  remap_put(remap, remap->effect, remap->from_type, remap->to_type, value,
            remap->scatters ? mapped : walked);
}

// A stretch of a row that crosses no boundary.
typedef struct {
  int64_t from, from_step, to, to_step;
  int64_t count;  // 0 if the first column needs remap_element
} RemapRun;

SHARED RemapRun remap_run(const Remap *remap, RemapRow row, int64_t column, int64_t end) {
  const RemapAxis *along = &remap->axes[remap->rank - 1];
  int64_t index = column + row.shift;
  if (remap->boundary == BOUNDARY_WRAP) index = modulo(index, along->mapped_length);
  int64_t count =
      row.outside || index < 0 ? 0 : clamp64(along->mapped_length - index, 0, end - column);
  int64_t walked = row.walked + column * along->step;
  int64_t mapped = row.mapped + index * along->mapped_step;
  RemapRun gather = {mapped, along->mapped_step, walked, along->step, count};
  RemapRun scatter = {walked, along->step, mapped, along->mapped_step, count};
  return remap->scatters ? scatter : gather;
}

// A transposing move goes in square tiles, so that it reads whole cache lines as it writes them.
#define TRANSPOSE_TILE 32

// Elements [row][column] of the target, which lie [column][row] in the source.
typedef struct {
  int64_t from, to;
  int rows, columns;
} RemapTile;

SHARED int64_t tiles_along(const Remap *remap, int axis, int down) {
  int64_t length = remap->axes[axis].length;
  return axis == down || axis == remap->rank - 1 ? divide_up(length, TRANSPOSE_TILE) : length;
}

// `down` is from remap_transposed_axis.
SHARED RemapTile remap_tile(const Remap *remap, int down, int64_t number) {
  RemapTile tile = {0, 0, 0, 0};
  for (int axis = remap->rank - 1; axis >= 0; axis--) {
    const RemapAxis *along = &remap->axes[axis];
    int64_t index = take_digit(&number, tiles_along(remap, axis, down));
    if (axis == down || axis == remap->rank - 1) {
      index *= TRANSPOSE_TILE;
      int extent = (int)min64(TRANSPOSE_TILE, along->length - index);
      tile.rows = axis == down ? extent : tile.rows;
      tile.columns = axis == down ? tile.columns : extent;
    }
    tile.from += index * along->mapped_step;
    tile.to += index * along->step;
  }
  return tile;
}

// The axis along which the source is dense, if the remap is a transposition that gains from tiles.
// Else -1.
int remap_transposed_axis(const Remap *remap);
int64_t remap_tile_count(const Remap *remap, int down);

// A plain copy with no axes yet. Add them outermost first.
Remap remap_make(DType from_type, const void *from, DType to_type, void *to);
// Returns the new axis, for a caller that shifts or tiles it.
RemapAxis *remap_add(Remap *remap, int64_t length, int64_t mapped_step, int64_t walked_step);
// It is neither tiled nor shifted, and meets no boundary.
bool remap_axis_is_plain(const RemapAxis *axis);
// Joins axes that are plain and contiguous, which makes rows long.
void remap_simplify(Remap *remap);
void remap_accesses(const Remap *remap, Accesses *list);
