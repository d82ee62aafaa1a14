#include "cpu/cpu_commands.h"

// A range of slots stands for its share of the tasks, and needs only its first slot.
static void solve_range(const void *context, int thread, int64_t begin, int64_t end) {
  const Solve solve = *(const Solve *)context;
  int64_t share = divide_up(solve_tasks(&solve), solve.slots);
  solve_in_turn(&solve, begin, begin * share, min64(end * share, solve_tasks(&solve)));
}

void cpu_solve(Workers *workers, const Solve *solve) {
  int64_t slot_nodes = divide_up(solve_tasks(solve), solve->slots) * solve->piece_nodes;
  workers_for(workers, solve->slots, divide_up(GRAIN / 8, slot_nodes), solve_range, solve);
}

DEFINE_ELEMENTWISE(Pack, pack, pack_scalar, job->table.count * job->table.table_scalars, GRAIN)
