// Commands to replay, and the graphs that a back end has made of them.
#pragma once

#include "command/backend.h"

typedef struct {
  const Command *commands;
  int64_t count;
  void *graph, *loop_graph;
  bool graph_was_tried, loop_graph_was_tried;
} Sequence;

// Each tries once. With no graph, the commands are run one by one.
void sequence_make_graph(Sequence *sequence, Backend *backend, Error *error);
void sequence_make_loop_graph(Sequence *sequence, Backend *backend, Error *error);
void sequence_free_graphs(Sequence *sequence, Backend *backend);

bool sequence_replay(const Sequence *sequence, Backend *backend, Error *error);
