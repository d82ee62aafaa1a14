// Threads share out the sorted points, and take each bin's run of them through a tile.
#include "cpu/cpu_commands.h"
#include "cpu/kernels/kernels.h"

typedef struct {
  const Exchange *job;
  GridLocks *locks;
} Team;

// Each piece of a bin is one more rounded addition to the grid.
#define MAX_PIECES_OF_FLOAT_BIN 8

// The place at or before `point` where two threads' ranges meet.
static int64_t cut_at(const Exchange *job, int64_t point) {
  if (point <= 0 || point >= job->points.count) return clamp64(point, 0, job->points.count);
  if (!spreads_floats(job)) return point;
  BinRange bin = bin_around(job, job->grid.rank, point);
  if (point < bin.start || point >= bin.end) return point;
  return point - (point - bin.start) % divide_up(bin.end - bin.start, MAX_PIECES_OF_FLOAT_BIN);
}

static void exchange_range(const void *context, int thread, int64_t begin, int64_t end) {
  const Team *team = context;
  const Exchange *job = team->job;
  int64_t count = job->points.count;
  for (int64_t member = begin / count; member * count < end; member++) {
    cpu_kernels(dtype_real(job->dtype))
        ->exchange(job, member, cut_at(job, begin - member * count),
                   cut_at(job, end - member * count), team->locks);
  }
}

void cpu_exchange(Workers *workers, const Exchange *job) {
  GridLocks locks = {0};
  workers_for(workers, job->members * job->points.count, GRAIN >> (2 * job->grid.rank),
              exchange_range, &(Team){job, &locks});
}
