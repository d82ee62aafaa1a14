#include "runtime/compiler/graph/steps.h"

#include "runtime/compiler/graph/map.h"
#include "runtime/compiler/graph/map_steps.h"
#include "runtime/compiler/graph/pass_steps.h"
#include "runtime/compiler/graph/passes.h"
#include "runtime/compiler/graph/views.h"

static const char *why_refused(const Backend *backend, const Vertex *vertex) {
  const char *why = NULL;
  for (int pass = 0; pass < vertex->pass_count && !why; pass++)
    why = backend->ops->refuse_lines(backend, &vertex->passes[pass].lines);
  return why;
}

void vertex_classify(Vertex *vertex, Call *call) {
  GraphNode *node = vertex->node;
  const Backend *backend = call->backend;
  node->why_plain = NULL;
  if (!node->transform.axes && !(vertex->map = as_map(vertex->commands, &node->why_plain, call)))
    return;
  int64_t size = vertex->map ? map_size(vertex->map) : shape_size(&node->transform.shape);
  if (size > MAX_FUSED_SIZE) {
    vertex->map = NULL;
    node->why_plain = TOO_LARGE;
  } else if (vertex->map) {
    const Lines lines = flat_lines(size);
    node->why_plain = backend->ops->refuse_lines(backend, &lines);
  } else {
    order_passes(backend, vertex, &(Lines){0});
    node->why_plain = why_refused(backend, vertex);
  }
}

// A map's own views tell better which elements it reads.
static void add_plain_views(Graph *graph, Step *step) {
  const Vertex *vertex = step->vertex;
  if (vertex->map) open_map_step(graph, step);
  for (int i = 0; i < vertex->command_count; i++) {
    Accesses list;
    command_accesses(vertex->commands + i, &list);
    for (const Access *access = list.items; access < list.items + list.count; access++) {
      if (!vertex->map || access->kind == ACCESS_SCRATCH)
        add_view(graph, vertex, (View){access->first, .bytes = access->bytes},
                 access->kind != ACCESS_READ);
    }
  }
}

static Step open_step(Graph *graph, const Vertex *vertex, int member, int pass, bool is_final) {
  const StepKind kind = vertex->node->why_plain ? STEP_PLAIN : vertex->map ? STEP_MAP : STEP_PASS;
  Step step = {
      kind, vertex, member, pass, .first_view = (int32_t)graph->views.count, .last_edge = NO_EDGE};
  if (kind == STEP_PLAIN) add_plain_views(graph, &step);
  if (kind == STEP_MAP) open_map_step(graph, &step);
  if (kind == STEP_PASS) open_pass_step(graph, &step, is_final);
  return step;
}

static void close_step(Graph *graph, Step step) {
  step.end_view = (int32_t)graph->views.count;
  list_append(&graph->steps, &step, sizeof step, graph->call->error);
}

static int steps_of_member(const Vertex *vertex) {
  return vertex->node->why_plain || vertex->map ? 1 : vertex->pass_count;
}

void add_whole_step(Graph *graph, const Vertex *vertex) {
  Step step = open_step(graph, vertex, 0, 0, false);
  for (int pass = 1; pass < steps_of_member(vertex); pass++)
    open_step(graph, vertex, 0, pass, false);
  close_step(graph, step);
}

void add_steps(Graph *graph, Vertex *vertex) {
  GraphNode *node = vertex->node;
  if (!node->why_plain) node->why_plain = why_refused(graph->call->backend, vertex);
  if (!node->why_plain && !reserve_for_factors(graph, vertex))
    node->why_plain = "there is no room for its long lines' two passes";
  for (int pass = 0; pass < steps_of_member(vertex); pass++) {
    for (int member = 0; member < (node->why_plain ? 1 : vertex->members); member++)
      close_step(graph, open_step(graph, vertex, member, pass, true));
  }
}
