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

static inline bool sequence_loops(const Sequence *sequence) {
  const Command *first = sequence->commands;
  return sequence->count == 1 && first->kind == COMMAND_FUSED && first->fused.fusion->loops;
}

// A node, and the first of the commands that run it. A fused kernel has several of these.
typedef struct {
  int32_t command;
  const struct GraphNode *node;
} Launch;

// The commands of several replays in one graph, which saves the gaps between graphs.
typedef struct {
  int64_t times;
  List commands;
  Sequence sequence;
} Unrolled;

typedef struct {
  Sequence once;
  // Several replays are the opening, then the body for all but one, then the closing. The body runs
  // from within one replay into the next, and leaves out stores that only a user could see. It may
  // be empty.
  Sequence opening, body, closing;
  List compiled;         // the commands of all four, unless they are the tape's own
  List launches;         // of `once`, likewise
  Unrolled run, bodies;  // a short run that keeps being asked for, and a piece of a long one
  int64_t latest_times;
  int runs_unrolled;
} Replays;

// Takes both lists over. The commands after the first `once` are the body.
void replays_adopt(Replays *replays, List *commands, List *launches, int64_t once,
                   bool has_opening);
// A graph of transforms can disturb other CUDA code, so those are all made now. Others may wait.
void replays_make_graphs(Replays *replays, Backend *backend, Error *error);
void replays_free(Replays *replays, Backend *backend);

// It tries once. With no graph, the commands must be run one by one.
void *sequence_graph(Sequence *sequence, Backend *backend, bool loops, Error *error);

// These give NULL unless one graph can and should hold all of a run of so many replays, or
// `replays->bodies.times` of its bodies.
Sequence *unrolled_run(Replays *replays, Backend *backend, int64_t times);
Sequence *unrolled_bodies(Replays *replays, Backend *backend, int64_t times);

// What comes between the opening and the closing, once for each replay but the last.
static inline Sequence *body_of(Replays *replays) {
  return replays->body.count ? &replays->body : &replays->once;
}

static inline Sequence *closing_of(Replays *replays) {
  return replays->opening.count ? &replays->closing : &replays->once;
}
