#include "cpu/cpu_lookup.h"

#include "cpu/cpu_commands.h"

typedef struct {
  Lookup lookup;            // a private copy cannot alias the output
  const TableCalls *calls;  // NULL for the look-up's own points
  int64_t begin, end;
} Job;

SHARED_HOT void look_up(const Job *job, DType real, int rank, int taps) {
  const TableCalls *calls = job->calls;
  for (int64_t i = job->begin; !calls && i < job->end; i++)
    lookup_point(&job->lookup, real, rank, taps, i);
  for (int64_t i = job->begin; calls && i < job->end; i++) {
    double arguments[MAX_TABLE_RANK + 1] = {0};
    for (int k = 0; k < rank + calls->stacked; k++) arguments[k] = calls->arguments[k][i];
    calls->out[i] =
        call_table(&job->lookup, real, rank, taps, calls->stacked, calls->part, arguments);
  }
}

SHARED_HOT void look_up_taps(const Job *job, int rank, int taps) {
  if (dtype_real(job->lookup.table.dtype) == FLOAT64) {
    look_up(job, FLOAT64, rank, taps);
  } else {
    look_up(job, FLOAT32, rank, taps);
  }
}

SHARED_HOT void look_up_rank(const Job *job, int rank) {
  int taps = method_taps(job->lookup.table.method);
  if (taps == 1) {
    look_up_taps(job, rank, 1);
  } else if (taps == 2) {
    look_up_taps(job, rank, 2);
  } else {
    look_up_taps(job, rank, 4);
  }
}

static void run(const Job job) {
  if (job.lookup.table.rank == 1) {
    look_up_rank(&job, 1);
  } else if (job.lookup.table.rank == 2) {
    look_up_rank(&job, 2);
  } else {
    look_up_rank(&job, 3);
  }
}

static void lookup_range(const void *context, int thread, int64_t begin, int64_t end) {
  run((Job){*(const Lookup *)context, NULL, begin, end});
}

void cpu_call_table(const Lookup *lookup, const TableCalls *calls, int count) {
  run((Job){*lookup, calls, 0, count});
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
