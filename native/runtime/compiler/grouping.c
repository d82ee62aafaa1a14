#include "runtime/compiler/grouping.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/compiler/draft.h"

// A kernel looks for more steps among this many that became ready last, which bounds the time.
#define CANDIDATES 32

typedef struct {
  int32_t awaited;  // the steps before it that have no group yet
  int32_t turn;
  Lines wanted;  // those of the pass that it is or feeds, if any
} StepState;

// A kernel with both transforms and maps.
typedef struct {
  Lines lines;
  int transforms;
} Joined;

typedef struct {
  const Graph *graph;
  List *order;
  StepState *states;
  int32_t *ready, ready_count;
  Draft draft;
  Lines wanted;
  List joined;
} Grouping;

static const Step *ready_step(const Grouping *grouping, int32_t place) {
  return LIST_AT(grouping->graph->steps, Step, grouping->ready[place]);
}

static void prepare(Grouping *grouping) {
  const Graph *graph = grouping->graph;
  const Step *steps = graph->steps.items;
  StepState *states = grouping->states;
  for (int32_t i = (int32_t)graph->steps.count - 1; i >= 0; i--) {
    if (steps[i].kind == STEP_PASS) states[i].wanted = steps[i].lines;
    FOR_EACH_SUCCESSOR(edge, graph, &steps[i]) {
      states[edge->to].awaited++;
      if (steps[i].kind == STEP_MAP && !is_rider(&steps[i]) &&
          side_with(&states[edge->to].wanted, steps[i].lines.length) != SIDE_UNIFORM)
        states[i].wanted = states[edge->to].wanted;
    }
  }
  for (int32_t i = (int32_t)graph->steps.count - 1; i >= 0; i--) {
    if (states[i].awaited == 0) grouping->ready[grouping->ready_count++] = i;
  }
}

static void take(Grouping *grouping, int32_t place, bool starts_group) {
  const Graph *graph = grouping->graph;
  const Step *step = ready_step(grouping, place);
  StepState *state = &grouping->states[grouping->ready[place]];
  state->turn = (int32_t)grouping->order->count;
  list_append(grouping->order, &(Placed){step, starts_group, INT32_MAX, .turn = state->turn},
              sizeof(Placed), graph->call->error);
  if (step->kind != STEP_PLAIN) draft_add(&grouping->draft, graph, step);
  if (step->kind == STEP_PASS || grouping->wanted.family == FAMILY_NONE)
    grouping->wanted = state->wanted;
  memmove(grouping->ready + place, grouping->ready + place + 1,
          (size_t)(--grouping->ready_count - place) * sizeof(int32_t));
  FOR_EACH_SUCCESSOR(edge, graph, step) {
    if (--grouping->states[edge->to].awaited == 0)
      grouping->ready[grouping->ready_count++] = edge->to;
  }
}

// Plain steps go first, since they can only make more steps ready. Riders wait for a kernel.
static int64_t urgency(const Grouping *grouping, int32_t place) {
  const Step *step = ready_step(grouping, place);
  return (step->kind == STEP_PLAIN ? 2 : !is_rider(step)) * (int64_t)INT32_MAX -
         grouping->ready[place];
}

// A map that shares nothing waits for the pass that it feeds, and stays out of columns otherwise.
static bool is_welcome_beside(const Grouping *grouping, int32_t place) {
  const Lines *wanted = &grouping->states[grouping->ready[place]].wanted;
  const Lines *own = &grouping->wanted;
  if (is_rider(ready_step(grouping, place)) || grouping->draft.lines.length == 1 ||
      memcmp(wanted, own, sizeof *own) == 0)
    return true;
  return (wanted->family == FAMILY_NONE && own->inner == 1) ||
         (own->family == FAMILY_NONE && wanted->inner == 1);
}

// The place of the ready step that should join the draft next, or -1.
static int32_t next_member(const Grouping *grouping) {
  int32_t best = -1;
  for (int32_t place = grouping->ready_count - 1;
       place >= max64(grouping->ready_count - CANDIDATES, 0); place--) {
    Fit fit = draft_fit(&grouping->draft, grouping->graph, ready_step(grouping, place));
    if (fit == FIT_SHARING) return place;
    if (fit == FIT_BESIDE && is_welcome_beside(grouping, place) &&
        (best < 0 || grouping->ready[place] < grouping->ready[best]))
      best = place;
  }
  return best;
}

static void make_group(Grouping *grouping) {
  int32_t seed = 0;
  for (int32_t place = 1; place < grouping->ready_count; place++) {
    if (urgency(grouping, place) > urgency(grouping, seed)) seed = place;
  }
  bool is_plain = ready_step(grouping, seed)->kind == STEP_PLAIN;
  draft_clear(&grouping->draft);
  grouping->wanted = (Lines){0};
  take(grouping, seed, true);
  int steps = 1;
  for (int32_t place; !is_plain && (place = next_member(grouping)) >= 0; steps++) {
    steps -= is_rider(ready_step(grouping, place));
    take(grouping, place, false);
  }
  const Draft *draft = &grouping->draft;
  if (draft->transforms > 0 && steps > draft->transforms)
    list_append(&grouping->joined, &(Joined){draft->lines, draft->transforms}, sizeof(Joined),
                grouping->graph->call->error);
}

static void share_most_transforms(const Grouping *grouping) {
  FOR_EACH_ITEM(Placed, placed, *grouping->order) {
    FOR_EACH_ITEM(const Joined, joined, grouping->joined) {
      if (memcmp(&joined->lines, &placed->step->lines, sizeof(Lines)) == 0)
        placed->most_transforms = (int)max64(placed->most_transforms, joined->transforms);
    }
  }
}

static int compare_placed(const void *first, const void *second) {
  const Placed *a = first;
  const Placed *b = second;
  return a->position != b->position ? COMPARE(a->position, b->position) : COMPARE(a->turn, b->turn);
}

// The groups run as nearly in the order of their calls as they can, which keeps a cache as useful
// as the program meant it to be.
static void restore_order(const Grouping *grouping) {
  const Graph *graph = grouping->graph;
  Placed *order = grouping->order->items;
  for (int64_t first = grouping->order->count - 1, end = first + 1, position = INT32_MAX;
       first >= 0; first--) {
    const Step *step = order[first].step;
    if (!is_rider(step) || order[first].starts_group)
      position = min64(position, step->vertex - graph->vertices);
    FOR_EACH_SUCCESSOR(edge, graph, step)
    position = min64(position, order[grouping->states[edge->to].turn].position);
    if (!order[first].starts_group) continue;
    while (end > first) order[--end].position = (int32_t)position;
    position = INT32_MAX;
  }
  qsort(order, (size_t)grouping->order->count, sizeof *order, compare_placed);
}

bool group_steps(const Graph *graph, List *order) {
  Error *error = graph->call->error;
  size_t count = (size_t)graph->steps.count;
  Grouping grouping = {graph, order, HOST_SCRATCH(graph->call, StepState, count),
                       .ready = HOST_SCRATCH(graph->call, int32_t, count)};
  order->count = 0;
  if (error->status == STATUS_OK) prepare(&grouping);
  while (grouping.ready_count > 0) make_group(&grouping);
  if (error->status == STATUS_OK) restore_order(&grouping);
  share_most_transforms(&grouping);
  free(grouping.joined.items);
  return error->status == STATUS_OK;
}
