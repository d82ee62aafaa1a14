#include <string.h>

#include "cpu/cpu_commands.h"

SHARED_HOT void put_run(const Remap *shared, RemapEffect effect, DType from_type, DType to_type,
                        RemapRun run) {
  const Remap remap = {.to = shared->to, .scale = shared->scale, .conjugates = shared->conjugates};
  const void *from = shared->from;
  for (int64_t i = 0; i < run.count; i++) {
    remap_put(&remap, effect, from_type, to_type,
              element_load(from, from_type, run.from + i * run.from_step),
              run.to + i * run.to_step);
  }
}

SHARED_HOT void move_run(const Remap *remap, int64_t size, RemapRun run) {
  char *to = (char *)remap->to + run.to * size;
  const char *from = (const char *)remap->from + run.from * size;
  if (run.from_step == 1 && run.to_step == 1) {
    memcpy(to, from, (size_t)(run.count * size));
    return;
  }
  for (int64_t i = 0; i < run.count; i++)
    memcpy(to + i * run.to_step * size, from + i * run.from_step * size, (size_t)size);
}

static void move_elements(const Remap *remap, RemapRun run) {
  int64_t size = dtype_bytes(remap->to_type);
  if (size == 16) {
    move_run(remap, 16, run);
  } else if (size == 8) {
    move_run(remap, 8, run);
  } else {
    move_run(remap, 4, run);
  }
}

// The product of spectra is the one case that is worth its own loops.
static void put_elements(const Remap *remap, RemapRun run) {
  bool spectra = remap->effect == REMAP_MULTIPLY && remap->from_type == remap->to_type;
  if (spectra && remap->to_type == COMPLEX128) {
    put_run(remap, REMAP_MULTIPLY, COMPLEX128, COMPLEX128, run);
  } else if (spectra && remap->to_type == COMPLEX64) {
    put_run(remap, REMAP_MULTIPLY, COMPLEX64, COMPLEX64, run);
  } else {
    put_run(remap, remap->effect, remap->from_type, remap->to_type, run);
  }
}

static void remap_range(const void *context, int thread, int64_t begin, int64_t end) {
  const Remap *remap = context;
  int64_t length = remap->axes[remap->rank - 1].length;
  for (int64_t number = begin / length; number * length < end; number++) {
    RemapRow row = remap_row(remap, number);
    int64_t stop = min64(end - number * length, length);
    for (int64_t column = max64(begin - number * length, 0); column < stop;) {
      RemapRun run = remap_run(remap, row, column, stop);
      if (run.count == 0) {
        remap_element(remap, row, column++);
        continue;
      }
      (remap_only_moves(remap) ? move_elements : put_elements)(remap, run);
      column += run.count;
    }
  }
}

static void transpose_range(const void *context, int thread, int64_t begin, int64_t end) {
  const Remap *remap = context;
  int down = remap_transposed_axis(remap);
  for (int64_t number = begin; number < end; number++) {
    RemapTile tile = remap_tile(remap, down, number);
    for (int row = 0; row < tile.rows; row++) {
      move_elements(remap, (RemapRun){tile.from + row, remap->axes[remap->rank - 1].mapped_step,
                                      tile.to + row * remap->axes[down].step, 1, tile.columns});
    }
  }
}

void cpu_remap(Workers *workers, const Remap *remap) {
  int down = remap_transposed_axis(remap);
  if (down >= 0) {
    workers_for(workers, remap_tile_count(remap, down), GRAIN / TRANSPOSE_TILE / TRANSPOSE_TILE,
                transpose_range, remap);
    return;
  }
  workers_for(workers, remap_rows(remap) * remap->axes[remap->rank - 1].length, GRAIN, remap_range,
              remap);
}

DEFINE_ELEMENTWISE(Take, take, take_element, job->count, GRAIN)
