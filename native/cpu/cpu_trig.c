#include "cpu/cpu_commands.h"

static void turns_range(const void *context, int thread, int64_t begin, int64_t end) {
  for (int64_t i = begin; i < end; i++) turns_element(context, i);
}

void cpu_turns(Workers *workers, const Turns *turns) {
  workers_for(workers, turns->count, GRAIN / 8, turns_range, turns);
}

SHARED_HOT void walk(const Makhoul *job, DType real, int rank, bool orbits, int64_t begin,
                     int64_t end) {
  int64_t columns = makhoul_columns(job, orbits);
  for (int64_t number = begin / columns; number * columns < end; number++) {
    MakhoulRow row = makhoul_row(job, rank, orbits, number);
    int64_t stop = min64(end - number * columns, columns);
    for (int64_t column = max64(begin - number * columns, 0); column < stop; column++) {
      if (orbits) {
        orbit_element(job, real, rank, makhoul_at(job, row, column));
      } else {
        shuffle_store(job, real, shuffle_load(job, real, rank, makhoul_at(job, row, column)));
      }
    }
  }
}

SHARED_HOT void walk_rank(const Makhoul *job, int rank, bool orbits, int64_t begin, int64_t end) {
  if (job->precision == FLOAT64) {
    walk(job, FLOAT64, rank, orbits, begin, end);
  } else {
    walk(job, FLOAT32, rank, orbits, begin, end);
  }
}

SHARED_HOT void walk_any(const void *context, bool orbits, int64_t begin, int64_t end) {
  const Makhoul job = *(const Makhoul *)context;  // a private copy cannot alias the output
  if (job.rank == 1) {
    walk_rank(&job, 1, orbits, begin, end);
  } else if (job.rank == 2) {
    walk_rank(&job, 2, orbits, begin, end);
  } else {
    walk_rank(&job, 3, orbits, begin, end);
  }
}

static void shuffle_range(const void *context, int thread, int64_t begin, int64_t end) {
  walk_any(context, false, begin, end);
}

static void orbit_range(const void *context, int thread, int64_t begin, int64_t end) {
  walk_any(context, true, begin, end);
}

void cpu_shuffle(Workers *workers, const Shuffle *job) {
  workers_for(workers, makhoul_samples(job), GRAIN, shuffle_range, job);
}

void cpu_orbit(Workers *workers, const Orbit *job) {
  workers_for(workers, makhoul_rows(job, true) * makhoul_columns(job, true), GRAIN >> job->rank,
              orbit_range, job);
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
