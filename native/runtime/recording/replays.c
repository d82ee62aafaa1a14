#include "runtime/recording/replays.h"

#include <stdlib.h>

#include "runtime/memory/footprint.h"

// A guess at what the driver keeps for each command of a graph.
#define NOMINAL_NODE_BYTES (8 * KIB)

void *sequence_graph(Sequence *sequence, Backend *backend, bool loops, Error *error) {
  if (!sequence->was_tried[loops] && backend->ops->capture && sequence->count > 0) {
    sequence->graphs[loops] = backend->ops->capture(backend, sequence->commands, sequence->count,
                                                    loops, sequence->graphs[0], error);
    if (sequence->graphs[loops])
      footprint_add(&object_footprint, sequence->count * NOMINAL_NODE_BYTES);
  }
  sequence->was_tried[loops] = true;
  return sequence->graphs[loops];
}

static int64_t compiled_bytes(const Replays *replays) {
  return replays->compiled.capacity * (int64_t)sizeof(Command) +
         replays->launches.capacity * (int64_t)sizeof(Launch);
}

void replays_adopt(Replays *replays, List *commands, List *launches, int64_t once,
                   bool has_opening) {
  const Command *first = commands->items;
  *replays = (Replays){{first, .count = once},
                       {first, .count = has_opening},
                       {first + once, .count = commands->count - once},
                       {first + has_opening, .count = once - has_opening},
                       *commands,
                       *launches};
  *commands = *launches = (List){0};
  footprint_add(&object_footprint, compiled_bytes(replays));
}

static void capture_if_it_transforms(Sequence *sequence, Backend *backend, Error *error) {
  for (int64_t i = 0; i < sequence->count; i++) {
    if (sequence->commands[i].kind == COMMAND_FFT) sequence_graph(sequence, backend, false, error);
  }
}

void replays_make_graphs(Replays *replays, Backend *backend, Error *error) {
  sequence_graph(&replays->once, backend, false, error);
  capture_if_it_transforms(&replays->body, backend, error);
  if (replays->opening.count) capture_if_it_transforms(&replays->closing, backend, error);
}

void replays_free(Replays *replays, Backend *backend) {
  const Sequence *sequences[] = {&replays->once, &replays->body, &replays->closing};
  for (int i = 0; i < 6; i++) {
    if (!sequences[i / 2]->graphs[i % 2]) continue;
    backend->ops->destroy_graph(backend, sequences[i / 2]->graphs[i % 2]);
    footprint_remove(&object_footprint, sequences[i / 2]->count * NOMINAL_NODE_BYTES);
  }
  free(replays->compiled.items);
  free(replays->launches.items);
  footprint_remove(&object_footprint, compiled_bytes(replays));
}
