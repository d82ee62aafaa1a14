// The threads that run one step of a CPU transform, and their scratch memory.
#pragma once

#include "cpu/kernels/kernels.h"
#include "os/workers.h"

// A thread is woken for no less than this.
#define MIN_POINTS_PER_TASK 8192

// Scratch for all threads together, followed by scratch for each. Multiples of 64 bytes.
typedef struct {
  int64_t shared, each;
} ScratchSize;

typedef struct {
  const Kernels *kernels;
  int64_t point_bytes;
  Workers *workers;  // NULL: the caller alone
  char *shared;
  char *private_start;
  int64_t private_bytes;
} Team;

static inline char *team_private(const Team *team, int thread) {
  return team->private_start + thread * team->private_bytes;
}

static inline Team team_with_scratch(Team team, char *scratch, ScratchSize size) {
  team.shared = scratch;
  team.private_start = scratch + size.shared;
  team.private_bytes = size.each;
  return team;
}

// One thread of a team as a team of its own, with `size` laid out in that thread's scratch.
static inline Team team_member(const Team *team, int thread, ScratchSize size) {
  Team member = team_with_scratch(*team, team_private(team, thread), size);
  member.workers = NULL;
  return member;
}

// Takes the front of the shared scratch for the caller; the steps that it calls get the rest.
static inline char *team_take(Team *team, int64_t bytes) {
  char *taken = team->shared;
  team->shared += round_up(bytes, 64);
  return taken;
}

// Equal sets of lines, each `from_step` and `to_step` complex elements after the one before.
typedef struct {
  int64_t lines, sets;
  int64_t from_step, to_step;
} SweepExtent;

// Columns move in runs of this width, while the tile still fits the second-level cache.
#define TILE_ROW_BYTES 256
#define MAX_TILE_BYTES (512 * KIB)

static inline Sweep sweep_make(const Radices *radices, LineLayout from, LineLayout to,
                               int64_t group_bytes) {
  int64_t fitting = MAX_TILE_BYTES / (group_bytes * radices->length);
  int64_t groups = clamp64(fitting, divide_up(128, group_bytes), TILE_ROW_BYTES / group_bytes);
  return (Sweep){.radices = radices,
                 .from = from,
                 .to = to,
                 .tile_groups = from.line_step == 1 ? (int)groups : 1};
}

void team_sweep(const Team *team, const Sweep *sweep, SweepExtent extent, const char *from,
                char *to);
void team_multiply(const Team *team, char *to, const char *from, const char *factors, int64_t count,
                   Finish finish);
