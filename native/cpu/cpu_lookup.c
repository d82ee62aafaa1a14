#include "cpu/cpu_commands.h"

SHARED_HOT void look_up(const Lookup *lookup, int rank, int taps, int64_t begin, int64_t end) {
  if (dtype_real(lookup->table.dtype) == FLOAT64) {
    for (int64_t i = begin; i < end; i++) lookup_point(lookup, FLOAT64, rank, taps, i);
  } else {
    for (int64_t i = begin; i < end; i++) lookup_point(lookup, FLOAT32, rank, taps, i);
  }
}

SHARED_HOT void look_up_rank(const Lookup *lookup, int rank, int64_t begin, int64_t end) {
  int taps = method_taps(lookup->table.method);
  if (taps == 1) {
    look_up(lookup, rank, 1, begin, end);
  } else if (taps == 2) {
    look_up(lookup, rank, 2, begin, end);
  } else {
    look_up(lookup, rank, 4, begin, end);
  }
}

static void lookup_range(const void *context, int thread, int64_t begin, int64_t end) {
  const Lookup lookup = *(const Lookup *)context;  // a private copy cannot alias the output
  if (lookup.table.rank == 1) {
    look_up_rank(&lookup, 1, begin, end);
  } else if (lookup.table.rank == 2) {
    look_up_rank(&lookup, 2, begin, end);
  } else {
    look_up_rank(&lookup, 3, begin, end);
  }
}

void cpu_lookup(Workers *workers, const Lookup *lookup) {
  workers_for(workers, lookup->points, GRAIN / 8, lookup_range, lookup);
}

void cpu_range_check(Workers *workers, const RangeCheck *check) {
  for (int64_t i = 0; i < check->count; i++) {
    if (range_check_fails(check, i)) {
      *check->first = (uint64_t)i;
      return;
    }
  }
}
