// A counting sort, in which each chunk of the points has counts of its own.
#include <string.h>

#include "cpu/cpu_commands.h"

typedef struct {
  const Sort *sort;
  int64_t chunk_points, bins;
  int32_t *keys, *counts;
  bool places;
} Pass;

SHARED_HOT void pass_chunk(const Pass *pass, int rank, int64_t chunk) {
  const Sort sort = *pass->sort;  // a private copy cannot alias the output
  int32_t *counts = pass->counts + chunk * pass->bins;
  int64_t end = min64((chunk + 1) * pass->chunk_points, sort.points.count);
  for (int64_t i = chunk * pass->chunk_points; i < end; i++) {
    if (pass->places) {
      make_record(&sort, rank, i,
                  sort.points.records + (int64_t)counts[pass->keys[i]]++ * (rank + 1));
    } else {
      double record[MAX_GRID_RANK + 1];
      make_record(&sort, rank, i, record);
      pass->keys[i] = (int32_t)bin_of(&sort.grid, rank, record);
      counts[pass->keys[i]]++;
    }
  }
}

static void pass_chunks(const void *context, int thread, int64_t begin, int64_t end) {
  const Pass *pass = context;
  for (int64_t chunk = begin; chunk < end; chunk++) {
    if (pass->sort->grid.rank == 1) {
      pass_chunk(pass, 1, chunk);
    } else if (pass->sort->grid.rank == 2) {
      pass_chunk(pass, 2, chunk);
    } else {
      pass_chunk(pass, 3, chunk);
    }
  }
}

void cpu_sort(Workers *workers, const Sort *sort) {
  int64_t count = sort->points.count;
  int64_t bins = sort->grid.bin_count + 1;
  int64_t chunks = clamp64(count / max64(bins, GRAIN / 4), 1, workers_threads(workers));
  Pass pass = {sort, divide_up(count, chunks), bins, sort->work, sort->work + count, false};
  memset(pass.counts, 0, (size_t)(chunks * bins) * sizeof *pass.counts);
  workers_for(workers, chunks, 1, pass_chunks, &pass);
  int32_t next = 0;
  for (int64_t bin = 0; bin < bins; bin++) {
    sort->points.bins[bin].start = next;
    for (int64_t i = bin; i < chunks * bins; i += bins) {
      int32_t points = pass.counts[i];
      pass.counts[i] = next;
      next += points;
    }
    sort->points.bins[bin].end = next;
  }
  sort->points.bins[bins] = (BinRange){0, next};
  pass.places = true;
  workers_for(workers, chunks, 1, pass_chunks, &pass);
}
