// Threads share out the sorted points, and take each bin's run of them through a tile.
#include "cpu/cpu_commands.h"
#include "cpu/kernels/kernels.h"

typedef struct {
  const Exchange *job;
  GridLocks *locks;
} Team;

static void exchange_range(const void *context, int thread, int64_t begin, int64_t end) {
  const Team *team = context;
  const Exchange *job = team->job;
  int64_t count = job->points.count;
  for (int64_t member = begin / count; member * count < end; member++) {
    cpu_kernels(dtype_real(job->dtype))
        ->exchange(job, member, max64(begin - member * count, 0),
                   min64(end - member * count, count), team->locks);
  }
}

void cpu_exchange(Workers *workers, const Exchange *job) {
  GridLocks locks = {0};
  workers_for(workers, job->members * job->points.count, GRAIN >> (2 * job->grid.rank),
              exchange_range, &(Team){job, &locks});
}
