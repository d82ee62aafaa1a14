#include "runtime/compiler/graph/graph_build.h"

#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "runtime/compiler/graph/dependencies.h"
#include "runtime/compiler/graph/frames.h"
#include "runtime/compiler/graph/map.h"
#include "runtime/compiler/graph/passes.h"
#include "runtime/compiler/graph/steps.h"

#define MAX_MEMBERS 8

// The functions up to graph_build work on whole steps, one for each vertex.
static const Step *step_at(const Graph *graph, int32_t index) {
  return LIST_AT(graph->steps, Step, index);
}

// A node that takes a whole stack is split like a neighbour that takes one slice of it.
static void split_like(Graph *graph, int32_t index, int32_t neighbour) {
  Vertex *vertex = &graph->vertices[index];
  const Transform *transform = &vertex->node->transform;
  if (vertex->node->why_plain || graph->vertices[neighbour].node->why_plain ||
      (vertex->map && vertex->map->program->reductions))
    return;
  int64_t items = vertex->map ? map_size(vertex->map)
                              : shape_span(&transform->shape, 0, __builtin_ctz(transform->axes));
  FOR_EACH_VIEW(stack, graph, step_at(graph, index)) {
    FOR_EACH_VIEW(other, graph, step_at(graph, neighbour)) {
      int64_t slice = other->count / graph->vertices[neighbour].members;
      if (!view_is_dense(stack) || !view_is_dense(other) || slice <= 1 ||
          stack->dtype != other->dtype || !views_overlap(stack, other) ||
          stack->count % slice != 0 ||
          (other->data - stack->data) % (slice * dtype_bytes(other->dtype)) != 0)
        continue;
      int64_t members = stack->count / slice;
      if (members <= MAX_MEMBERS && items % members == 0)
        vertex->members = (int)max64(vertex->members, members);
    }
  }
}

static void split_stacks(Graph *graph) {
  const Edge *edges = graph->edges.items;
  for (int64_t i = 0; i < graph->edges.count; i++) split_like(graph, edges[i].to, edges[i].from);
  for (int64_t i = graph->edges.count - 1; i >= 0; i--)
    split_like(graph, edges[i].from, edges[i].to);
  for (int64_t i = 0; i < graph->edges.count; i++) split_like(graph, edges[i].to, edges[i].from);
}

// Each transform starts on the lines where one that it depends on has ended.
static void order_all_passes(Graph *graph) {
  Step *steps = graph->steps.items;
  const Edge *edge = graph->edges.items;
  for (int32_t i = 0; i < graph->count; i++) {
    Lines before = {0};
    for (; edge < LIST_AT(graph->edges, Edge, graph->edges.count) && edge->to == i; edge++) {
      if (memcmp(&steps[edge->from].lines, &before, sizeof before) > 0)
        before = steps[edge->from].lines;
    }
    steps[i].lines = steps[i].kind == STEP_PASS
                         ? order_passes(graph->call->backend, &graph->vertices[i], &before)
                     : steps[i].kind == STEP_MAP ? before
                                                 : (Lines){0};
  }
}

typedef struct {
  int64_t height;   // of the longest chain of calls that starts with it
  uint64_t digest;  // of its work, and of that of all calls that it is linked to
  int32_t first_vertex, end_vertex;
} CallRank;

static int compare_ranks(const void *first, const void *second) {
  const CallRank *a = first;
  const CallRank *b = second;
  if (a->height != b->height) return COMPARE(b->height, a->height);
  return a->digest != b->digest ? COMPARE(a->digest, b->digest)
                                : COMPARE(a->first_vertex, b->first_vertex);
}

static CallRank *rank_of(const Graph *graph, CallRank *ranks, int32_t vertex) {
  return &ranks[graph->vertices[vertex].node->call - 1];
}

static void rank_calls(const Graph *graph, CallRank *ranks) {
  for (int32_t i = 0; i < graph->count; i++) {
    const Vertex *vertex = &graph->vertices[i];
    CallRank *rank = rank_of(graph, ranks, i);
    if (rank->end_vertex == 0) rank->first_vertex = i;
    rank->end_vertex = i + 1;
    uint64_t work = vertex->map
                        ? (uint64_t)vertex->map->program->count
                        : 2 * vertex->node->transform.axes + vertex->node->transform.inverse;
    rank->digest = random_bits(rank->digest + vertex->commands->kind, work);
    FOR_EACH_VIEW(view, graph, step_at(graph, i)) {
      if (!view->is_scratch) rank->digest = random_bits(rank->digest, (uint64_t)view->bytes);
    }
  }
  for (int64_t turn = 0; turn < 2 * graph->edges.count; turn++) {
    bool goes_back = turn >= graph->edges.count;
    const Edge *edge =
        LIST_AT(graph->edges, Edge, goes_back ? 2 * graph->edges.count - 1 - turn : turn);
    CallRank *from = rank_of(graph, ranks, edge->from);
    CallRank *to = rank_of(graph, ranks, edge->to);
    if (from == to) continue;
    (goes_back ? from : to)->digest += random_bits((goes_back ? to : from)->digest, goes_back);
    if (goes_back) from->height = max64(from->height, to->height + 1);
  }
}

bool graph_build(Graph *graph) {
  graph->steps.count = graph->views.count = 0;
  for (Vertex *vertex = graph->vertices; vertex < graph->vertices + graph->count; vertex++) {
    vertex->members = 1;
    vertex->frame = NULL;
    vertex->source.count = 0;
    if (vertex->pass_count) order_passes(graph->call->backend, vertex, &(Lines){0});
    add_whole_step(graph, vertex);
  }
  size_t calls = (size_t)graph->vertices[graph->count - 1].node->call;
  CallRank *ranks =
      find_dependencies(graph, false) ? HOST_SCRATCH(graph->call, CallRank, calls) : NULL;
  if (!ranks) return false;
  split_stacks(graph);
  order_all_passes(graph);
  choose_frames(graph);
  rank_calls(graph, ranks);
  qsort(ranks, calls, sizeof *ranks, compare_ranks);
  graph->steps.count = graph->views.count = 0;
  for (int i = 0; i < MAX_PRIVATE_ARRAYS; i++) graph->private_arrays[i].is_used = false;
  for (const CallRank *rank = ranks; rank < ranks + calls; rank++) {
    for (int32_t i = rank->first_vertex; i < rank->end_vertex; i++)
      add_steps(graph, &graph->vertices[i]);
  }
  return find_dependencies(graph, true);
}

void graph_free(Graph *graph) {
  for (int i = 0; i < MAX_PRIVATE_ARRAYS; i++) {
    if (graph->private_arrays[i].block)
      pool_give(&graph->call->queue->pool, graph->private_arrays[i].block);
  }
  free(graph->steps.items);
  free(graph->views.items);
  free(graph->edges.items);
  set_clear(&graph->indexings);
}
