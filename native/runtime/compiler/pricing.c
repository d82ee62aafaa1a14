#include "runtime/compiler/pricing.h"

#include <math.h>
#include <string.h>

// A cut must win by this factor: on the row `turbulence:128`, one that won by less was a loss.
#define DOUBT_OF_CUT 1.1

static double cost_of(const Schedule *schedule, const Command *command) {
  const Backend *backend = schedule->graph.call->backend;
  return backend->ops->cost(backend, command);
}

// INFINITY if the steps do not fit one kernel.
static double kernel_cost(Schedule *schedule, Span span) {
  return lower_steps(schedule, span) ? cost_of(schedule, &schedule->kernel) : INFINITY;
}

// `cut` may be either end of the group.
static void split_if_cheaper(Schedule *schedule, Span group, int64_t cut) {
  if (cut > group.first && cut < group.end)
    placed_at(schedule, cut)->starts_group =
        DOUBT_OF_CUT * (kernel_cost(schedule, (Span){group.first, cut, group.horizon}) +
                        kernel_cost(schedule, (Span){cut, group.end, group.horizon})) <
        kernel_cost(schedule, group);
}

void split_costly_ends(Schedule *schedule) {
  FOR_EACH_GROUP(group, schedule) {
    int64_t first = group.first;
    int64_t end = group.end;
    while (first < end && placed_at(schedule, first)->step->kind != STEP_PASS) first++;
    while (end > first && placed_at(schedule, end - 1)->step->kind != STEP_PASS) end--;
    split_if_cheaper(schedule, group, end);
    split_if_cheaper(schedule, group_at(schedule, group.first), first);
  }
}

// The order of a sum's terms follows its kernel's lines, which must be the same in every replay.
static bool keeps_sums(Schedule *schedule, Span joined) {
  const Lines lines = schedule->fusion->lines;
  const Region active = schedule->fusion->active;
  for (int64_t first = joined.first; first < joined.end; first = group_at(schedule, first).end) {
    const Span group = group_at(schedule, first % schedule->order.count);
    if (lower_steps(schedule, group) && schedule->fusion->whole_reductions &&
        (memcmp(&lines, &schedule->fusion->lines, sizeof lines) != 0 ||
         memcmp(&active, &schedule->fusion->active, sizeof active) != 0))
      return false;
  }
  return true;
}

int64_t cheapest_join(Schedule *schedule) {
  const int64_t steps = schedule->order.count;
  const Span first = group_at(schedule, 0);
  int64_t best = steps;
  double apart = kernel_cost(schedule, first);
  double saving = 0;
  for (int64_t start = steps - 1, tried = 0; start >= first.end && tried < 2; start--) {
    if (!placed_at(schedule, start)->starts_group) continue;
    tried++;
    apart += kernel_cost(schedule, group_at(schedule, start));
    const Span joined = {start, steps + first.end, 2 * steps};
    const double gain = apart - kernel_cost(schedule, joined);
    if (!(gain > saving) || isinf(gain) || !keeps_sums(schedule, joined)) continue;
    best = start;
    saving = gain;
  }
  return best;
}

// Nodes that share kernels stand or fall together. Each leads to another of its set, and the last
// keeps the set's account.
typedef struct {
  int32_t next, nodes, transforms;
  double saving;
} Account;

static Account *account_of(Account *accounts, int64_t vertex) {
  while (accounts[vertex].next != vertex)
    vertex = accounts[vertex].next = accounts[accounts[vertex].next].next;
  return &accounts[vertex];
}

static void charge(Schedule *schedule, Account *accounts, Span group) {
  const Vertex *vertices = schedule->graph.vertices;
  Account *joint = account_of(accounts, placed_at(schedule, group.first)->step->vertex - vertices);
  joint->saving -= kernel_cost(schedule, group);
  for (int64_t i = group.first + 1; i < group.end; i++) {
    Account *other = account_of(accounts, placed_at(schedule, i)->step->vertex - vertices);
    if (other == joint) continue;
    *joint = (Account){joint->next, joint->nodes + other->nodes,
                       joint->transforms + other->transforms, joint->saving + other->saving};
    other->next = joint->next;
  }
}

bool refuse_costly_kernels(Schedule *schedule) {
  const Graph *graph = &schedule->graph;
  Account *accounts = HOST_SCRATCH(graph->call, Account, graph->count);
  if (!accounts) return false;
  for (int32_t i = 0; i < graph->count; i++) {
    const Vertex *vertex = &graph->vertices[i];
    accounts[i] = (Account){i, 1, !vertex->map, 0};
    for (int k = 0; !vertex->node->why_plain && k < vertex->command_count; k++)
      accounts[i].saving += cost_of(schedule, vertex->commands + k);
  }
  FOR_EACH_GROUP(group, schedule) {
    if (placed_at(schedule, group.first)->step->kind != STEP_PLAIN)
      charge(schedule, accounts, group);
  }
  bool refused = false;
  for (int32_t i = 0; i < graph->count; i++) {
    const Vertex *vertex = &graph->vertices[i];
    const Account *account = account_of(accounts, i);
    bool is_lone_map = vertex->map && account->nodes == 1;
    // Without the transforms, the maps may yet gain.
    if (vertex->node->why_plain ||
        (is_lone_map ? is_interchangeable(vertex) : account->saving > 0) ||
        (vertex->map && account->transforms > 0))
      continue;
    vertex->node->why_plain =
        account->nodes == 1 ? IS_ALONE : "fusing it would cost more than it saves";
    refused = true;
  }
  return refused;
}
