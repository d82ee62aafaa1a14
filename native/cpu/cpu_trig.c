#include "cpu/cpu_commands.h"

static void turns_range(const void *context, int thread, int64_t begin, int64_t end) {
  for (int64_t i = begin; i < end; i++) turns_element(context, i);
}

void cpu_turns(Workers *workers, const Turns *turns) {
  workers_for(workers, turns->count, GRAIN / 8, turns_range, turns);
}

SHARED_HOT void visit(const Makhoul *job, DType real, int rank, bool orbits, MakhoulRow at) {
  if (orbits) {
    orbit_store(job, real, rank, at, orbit_load(job, real, rank, at));
  } else {
    shuffle_store(job, real, shuffle_load(job, real, rank, at));
  }
}

SHARED_HOT void walk_tiles(const Makhoul *job, DType real, bool orbits, int64_t begin,
                           int64_t end) {
  for (int64_t number = begin; number < end; number++) {
    MakhoulTile tile = makhoul_tile(job, orbits, number);
    for (int index = 0; index < tile.indices; index++) {
      for (int column = 0; column < tile.columns; column++)
        visit(job, real, 1, orbits, makhoul_in_tile(job, tile, index, column));
    }
  }
}

SHARED_HOT void walk_rows(const Makhoul *job, DType real, int rank, bool orbits, int64_t begin,
                          int64_t end) {
  int64_t columns = makhoul_columns(job, orbits);
  for (int64_t number = begin / columns; number * columns < end; number++) {
    MakhoulRow row = makhoul_row(job, rank, orbits, number);
    int64_t stop = min64(end - number * columns, columns);
    for (int64_t column = max64(begin - number * columns, 0); column < stop; column++)
      visit(job, real, rank, orbits, makhoul_at(job, row, column));
  }
}

SHARED_HOT void walk(const Makhoul *job, DType real, bool orbits, int64_t begin, int64_t end) {
  if (job->lays_rows) {
    walk_tiles(job, real, orbits, begin, end);
  } else if (job->rank == 1) {
    walk_rows(job, real, 1, orbits, begin, end);
  } else if (job->rank == 2) {
    walk_rows(job, real, 2, orbits, begin, end);
  } else {
    walk_rows(job, real, 3, orbits, begin, end);
  }
}

SHARED_HOT void walk_any(const void *context, bool orbits, int64_t begin, int64_t end) {
  const Makhoul job = *(const Makhoul *)context;  // a private copy cannot alias the output
  if (job.precision == FLOAT64) {
    walk(&job, FLOAT64, orbits, begin, end);
  } else {
    walk(&job, FLOAT32, orbits, begin, end);
  }
}

static void shuffle_range(const void *context, int thread, int64_t begin, int64_t end) {
  walk_any(context, false, begin, end);
}

static void orbit_range(const void *context, int thread, int64_t begin, int64_t end) {
  walk_any(context, true, begin, end);
}

static void run_pass(Workers *workers, const Makhoul *job, bool orbits) {
  int64_t grain = orbits ? GRAIN >> job->rank : GRAIN;
  workers_for(workers,
              job->lays_rows ? makhoul_tiles(job, orbits)
                             : makhoul_rows(job, orbits) * makhoul_columns(job, orbits),
              job->lays_rows ? divide_up(grain, (int64_t)MAKHOUL_TILE * MAKHOUL_TILE) : grain,
              orbits ? orbit_range : shuffle_range, job);
}

void cpu_shuffle(Workers *workers, const Shuffle *job) {
  run_pass(workers, job, false);
}

void cpu_orbit(Workers *workers, const Orbit *job) {
  run_pass(workers, job, true);
}

static void mirror_range(const void *context, int thread, int64_t begin, int64_t end) {
  const Mirror job = *(const Mirror *)context;
  for (int64_t line = begin; line < end; line++) {
    for (int64_t column = 0; column < mirror_width(&job); column++)
      mirror_store(&job, job.precision, line, column,
                   mirror_value(&job, job.precision, line, column));
  }
}

void cpu_mirror(Workers *workers, const Mirror *job) {
  workers_for(workers, job->lines, divide_up(GRAIN, job->length), mirror_range, job);
}
