// What a finished recording runs: its own commands or those that the compiler has made of them, and
// the graphs that a back end has made of those.
#pragma once

#include "command/backend.h"
#include "os/list.h"

typedef struct {
  const Command *commands;
  int64_t count;
  void *graphs[2];  // for one replay, and for a loop
  bool was_tried[2];
} Sequence;

// A node, and the first of the commands that run it. A fused kernel has several of these.
typedef struct {
  int32_t command;
  const struct GraphNode *node;
} Launch;

typedef struct {
  Sequence once;
  // Several replays are the opening, then the body for all but one, then the closing. The body runs
  // from within one replay into the next, and leaves out stores that only a user could see. It may
  // be empty.
  Sequence opening, body, closing;
  List compiled;  // the commands of all four, unless they are the tape's own
  List launches;  // of `once`, likewise
} Replays;

// Takes both lists over. The commands after the first `once` are the body.
void replays_adopt(Replays *replays, List *commands, List *launches, int64_t once,
                   bool has_opening);
// A graph of transforms can disturb other CUDA code, so those are all made now. Others may wait.
void replays_make_graphs(Replays *replays, Backend *backend, Error *error);
void replays_free(Replays *replays, Backend *backend);

// It tries once. With no graph, the commands must be run one by one.
void *sequence_graph(Sequence *sequence, Backend *backend, bool loops, Error *error);
