#include "cpu/fft/team.h"

typedef struct {
  const Team *team;
  const Sweep *sweep;
  SweepExtent extent;
  const char *from;
  char *to;
  int64_t tile_lines, tiles_per_set;
} SweepJob;

static void sweep_tiles(const void *context, int thread, int64_t begin, int64_t end) {
  const SweepJob *job = context;
  const Team *team = job->team;
  for (int64_t set = begin / job->tiles_per_set; set * job->tiles_per_set < end; set++) {
    int64_t start = set * job->tiles_per_set;
    team->kernels->sweep(job->sweep, job->from + set * job->extent.from_step * team->point_bytes,
                         job->to + set * job->extent.to_step * team->point_bytes,
                         max64(begin - start, 0) * job->tile_lines,
                         min64((end - start) * job->tile_lines, job->extent.lines),
                         team_private(team, thread));
  }
}

void team_sweep(const Team *team, const Sweep *sweep, SweepExtent extent, const char *from,
                char *to) {
  if (!team->workers && extent.sets == 1) {  // spares a short transform the divisions below
    team->kernels->sweep(sweep, from, to, 0, extent.lines, team_private(team, 0));
    return;
  }
  int64_t tile_lines = (int64_t)sweep->tile_groups * team->kernels->lanes;
  SweepJob job = {team, sweep, extent, from, to, tile_lines, divide_up(extent.lines, tile_lines)};
  int64_t grain = divide_up(MIN_POINTS_PER_TASK, tile_lines * sweep->radices->length);
  workers_for(team->workers, extent.sets * job.tiles_per_set, grain, sweep_tiles, &job);
}

typedef struct {
  const Team *team;
  char *to;
  const char *from, *factors;
  Finish finish;
} MultiplyJob;

static void multiply_range(const void *context, int thread, int64_t begin, int64_t end) {
  const MultiplyJob *job = context;
  int64_t offset = begin * job->team->point_bytes;
  job->team->kernels->multiply(job->to + offset, job->from + offset, job->factors + offset,
                               end - begin, job->finish);
}

void team_multiply(const Team *team, char *to, const char *from, const char *factors, int64_t count,
                   Finish finish) {
  MultiplyJob job = {team, to, from, factors, finish};
  workers_for(team->workers, count, 2 * (int64_t)MIN_POINTS_PER_TASK, multiply_range, &job);
}
