#include "runtime/recording/sequence.h"

#include "runtime/memory/footprint.h"

// A guess at what the driver keeps for each command of a graph.
#define NOMINAL_NODE_BYTES (8 * KIB)

static void *capture(const Sequence *sequence, Backend *backend, bool loops, Error *error) {
  if (!backend->ops->capture || sequence->count == 0) return NULL;
  void *graph = backend->ops->capture(backend, sequence->commands, sequence->count, loops,
                                      sequence->graph, error);
  if (graph) footprint_add(&object_footprint, sequence->count * NOMINAL_NODE_BYTES);
  return graph;
}

void sequence_make_graph(Sequence *sequence, Backend *backend, Error *error) {
  if (sequence->graph_was_tried) return;
  sequence->graph_was_tried = true;
  sequence->graph = capture(sequence, backend, false, error);
}

void sequence_make_loop_graph(Sequence *sequence, Backend *backend, Error *error) {
  if (sequence->loop_graph_was_tried) return;
  sequence->loop_graph_was_tried = true;
  sequence->loop_graph = capture(sequence, backend, true, error);
}

static void free_graph(const Sequence *sequence, Backend *backend, void *graph) {
  if (!graph) return;
  backend->ops->destroy_graph(backend, graph);
  footprint_remove(&object_footprint, sequence->count * NOMINAL_NODE_BYTES);
}

void sequence_free_graphs(Sequence *sequence, Backend *backend) {
  free_graph(sequence, backend, sequence->graph);
  free_graph(sequence, backend, sequence->loop_graph);
  sequence->graph = sequence->loop_graph = NULL;
}

bool sequence_replay(const Sequence *sequence, Backend *backend, Error *error) {
  if (sequence->graph) return backend->ops->replay(backend, sequence->graph, error);
  return backend_run_all(backend, sequence->commands, sequence->count, error);
}
