#include "runtime/compiler/graph/frames.h"

#include "runtime/compiler/graph/map.h"
#include "runtime/compiler/graph/views.h"

// A position would be of the wrong element.
static bool finds_positions(const Program *program) {
  FOR_EACH_INSTRUCTION(at, program) {
    if (at->op == OP_REDUCE && at->part >= REDUCE_ARGMIN) return true;
  }
  return false;
}

static bool may_take_frame(const Step *step) {
  const Vertex *vertex = step->vertex;
  return step->kind == STEP_MAP && !vertex->frame && !vertex->stays_unframed &&
         !map_reduces_lines(vertex->map) && !finds_positions(vertex->map->program);
}

static bool is_beside_a_pass(const Step *step, const View *view) {
  return step->kind == STEP_PASS ||
         (step->lines.family != FAMILY_NONE &&
          side_with(&step->lines, view->count / step->vertex->members) != SIDE_UNIFORM);
}

// Through which the step meets all of a view, once each; or NULL.
static const Indexing *frame_of(const Step *step, const View *view) {
  const Indexing *own = view->indexings[0];
  if (view->reach != REACH_ELEMENTS) return NULL;
  if (step->vertex->frame) return own ? NULL : step->vertex->frame;
  return own && step->vertex->commands->kind != COMMAND_FORMULA && indexing_is_frame(own) ? own
                                                                                          : NULL;
}

// The map is split as its neighbour is.
static bool give_frame(const Graph *graph, const Step *map, const Step *neighbour,
                       const Indexing *frame) {
  Vertex *vertex = vertex_of(graph, map);
  const int members = neighbour->vertex->members;
  if (!frame || map_size(vertex->map) <= members || !indexing_parts_evenly(frame, members) ||
      (members > 1 && vertex->map->program->reductions))
    return false;
  vertex->members = members;
  vertex->frame = frame;
  return true;
}

// Whether the step is a crop or a roll, and this its source.
static bool is_moved(const Step *step, const View *read) {
  const Command *command = step->vertex->commands;
  return read->reach == REACH_ELEMENTS && command->kind == COMMAND_REMAP &&
         command->remap.effect == REMAP_COPY;
}

static void frame_reader(Graph *graph, const Step *writer, const View *written, const Step *reader,
                         const View *read) {
  Indexing frame;
  if (view_is_dense(read) && views_are_one_array(read, written)) {
    give_frame(graph, reader, writer, frame_of(writer, written));
  } else if (is_moved(reader, read) && !writer->vertex->frame &&
             is_beside_a_pass(writer, written) && frame_between(written, read, &frame) &&
             give_frame(graph, reader, writer, share_indexing(graph, &frame))) {
    vertex_of(graph, reader)->source = *written;
  }
}

static void frame_writer(Graph *graph, const Step *writer, const View *written, const Step *reader,
                         const View *read) {
  if (view_is_dense(written) && views_are_one_array(read, written) &&
      !is_beside_a_pass(writer, written) && !reader->vertex->source.count)
    give_frame(graph, writer, reader, frame_of(reader, read));
}

static void follow_edge(Graph *graph, const Edge *edge, bool goes_back) {
  const Step *writer = LIST_AT(graph->steps, Step, edge->from);
  const Step *reader = LIST_AT(graph->steps, Step, edge->to);
  if (writer->kind == STEP_PLAIN || reader->kind == STEP_PLAIN ||
      !may_take_frame(goes_back ? writer : reader))
    return;
  FOR_EACH_VIEW(written, graph, writer) {
    FOR_EACH_VIEW(read, graph, reader) {
      if (written->is_written && !read->is_written && views_overlap(written, read) &&
          !(goes_back ? writer : reader)->vertex->frame)
        (goes_back ? frame_writer : frame_reader)(graph, writer, written, reader, read);
    }
  }
}

void choose_frames(Graph *graph) {
  const Edge *edges = graph->edges.items;
  for (int64_t i = 0; i < graph->edges.count; i++) follow_edge(graph, &edges[i], false);
  for (int64_t i = graph->edges.count - 1; i >= 0; i--) follow_edge(graph, &edges[i], true);
}
