#include "runtime/compiler/graph/dependencies.h"

#include <stdlib.h>

#include "os/memory.h"

// Memory from one end of a view to the next end of any. Steps and readers are numbered from 1 here.
typedef struct {
  const char *start;
  int32_t writer, last_reader;
} Segment;

typedef struct {
  int32_t step, previous;
} Reader;

typedef struct {
  Graph *graph;
  List readers;
  int32_t step;
} Sweep;

static void follow(Sweep *sweep, int32_t earlier) {
  Graph *graph = sweep->graph;
  if (earlier == 0 || earlier == sweep->step) return;
  Step *from = LIST_AT(graph->steps, Step, earlier - 1);
  Edge edge = {earlier - 1, sweep->step - 1, from->last_edge};
  if ((edge.previous == NO_EDGE || LIST_AT(graph->edges, Edge, edge.previous)->to != edge.to) &&
      list_append(&graph->edges, &edge, sizeof edge, graph->call->error))
    from->last_edge = (int32_t)graph->edges.count - 1;
}

static void touch(Sweep *sweep, Segment *segment, bool writes) {
  follow(sweep, segment->writer);
  if (!writes) {
    if (list_append(&sweep->readers, &(Reader){sweep->step, segment->last_reader}, sizeof(Reader),
                    sweep->graph->call->error))
      segment->last_reader = (int32_t)sweep->readers.count;
    return;
  }
  for (segment->writer = sweep->step; segment->last_reader;) {
    const Reader *reader = LIST_AT(sweep->readers, Reader, segment->last_reader - 1);
    follow(sweep, reader->step);
    segment->last_reader = reader->previous;
  }
}

static int compare_starts(const void *a, const void *b) {
  return compare_addresses(((const Segment *)a)->start, ((const Segment *)b)->start);
}

static size_t cut_into_segments(const Graph *graph, Segment *segments) {
  size_t ends = 0;
  FOR_EACH_ITEM(const View, view, graph->views) {
    segments[ends++].start = view->data;
    segments[ends++].start = view->data + view->bytes;
  }
  qsort(segments, ends, sizeof *segments, compare_starts);
  size_t count = 0;
  for (size_t i = 0; i < ends; i++) {
    if (i == 0 || segments[i].start != segments[count - 1].start) segments[count++] = segments[i];
  }
  return count;
}

// Nothing of such a call's is left in scratch after its only step.
static bool is_whole_call(const Graph *graph, const Step *step) {
  const GraphNode *node = step->vertex->node;
  return step->kind == STEP_PLAIN &&
         (step->vertex == graph->vertices || node[-1].call != node->call) &&
         (step->vertex == graph->vertices + graph->count - 1 || node[1].call != node->call);
}

bool find_dependencies(Graph *graph, bool orders_scratch) {
  Segment *segments =
      allocate_zeroed((size_t)(2 * graph->views.count + 1) * sizeof *segments, graph->call->error);
  if (!segments) return false;
  size_t count = cut_into_segments(graph, segments);
  // All scratch counts as one, since which block a call got depends on the calls before it.
  Segment scratch = {0};
  Sweep sweep = {graph, .step = 0};
  graph->edges.count = 0;
  FOR_EACH_ITEM(const Step, step, graph->steps) {
    if (!orders_scratch && sweep.step > 0 &&
        step[-1].vertex->node->call != step->vertex->node->call)
      scratch = (Segment){0};
    sweep.step++;
    FOR_EACH_VIEW(view, graph, step) {
      if (view->is_scratch) {
        touch(&sweep, &scratch, !is_whole_call(graph, step));
        continue;
      }
      Segment *segment = bsearch(&(Segment){.start = view->data}, segments, count, sizeof *segments,
                                 compare_starts);
      while (segment->start < view->data + view->bytes) touch(&sweep, segment++, view->is_written);
    }
  }
  free(sweep.readers.items);
  free(segments);
  return graph->call->error->status == STATUS_OK;
}
