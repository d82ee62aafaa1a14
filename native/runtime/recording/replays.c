#include "runtime/recording/replays.h"

#include <stdlib.h>

#include "runtime/memory/footprint.h"

// A guess at what the driver keeps for each command of a graph.
#define NOMINAL_NODE_BYTES (8 * KIB)
#define MAX_UNROLLED_COMMANDS 128
// Giving up a graph waits for the device.
#define MAX_RUNS_UNROLLED 8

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
                       .launches = *launches};
  *commands = *launches = (List){0};
  footprint_add(&object_footprint, compiled_bytes(replays));
}

static bool transforms(const Sequence *sequence) {
  for (int64_t i = 0; i < sequence->count; i++) {
    if (sequence->commands[i].kind == COMMAND_FFT) return true;
  }
  return false;
}

static void capture_if_it_transforms(Sequence *sequence, Backend *backend, Error *error) {
  if (transforms(sequence)) sequence_graph(sequence, backend, false, error);
}

void replays_make_graphs(Replays *replays, Backend *backend, Error *error) {
  sequence_graph(&replays->once, backend, false, error);
  capture_if_it_transforms(&replays->body, backend, error);
  if (replays->opening.count) capture_if_it_transforms(&replays->closing, backend, error);
}

static void free_graphs(const Sequence *sequence, Backend *backend) {
  for (int i = 0; i < 2; i++) {
    if (!sequence->graphs[i]) continue;
    backend->ops->destroy_graph(backend, sequence->graphs[i]);
    footprint_remove(&object_footprint, sequence->count * NOMINAL_NODE_BYTES);
  }
}

static void free_unrolled(Unrolled *unrolled, Backend *backend) {
  free_graphs(&unrolled->sequence, backend);
  free(unrolled->commands.items);
  *unrolled = (Unrolled){0};
}

static bool add_copies(List *commands, const Sequence *sequence, int64_t copies) {
  bool ok = true;
  for (int64_t i = 0; ok && i < copies * sequence->count; i++)
    ok = list_append(commands, &sequence->commands[i % sequence->count], sizeof(Command),
                     &(Error){0});
  return ok;
}

static void unroll(Replays *replays, Backend *backend, Unrolled *unrolled, int64_t times) {
  const bool is_run = unrolled == &replays->run;
  free_unrolled(unrolled, backend);
  List *commands = &unrolled->commands;
  if (!add_copies(commands, &replays->opening, is_run) ||
      !add_copies(commands, body_of(replays), times - is_run) ||
      !add_copies(commands, closing_of(replays), is_run))
    return;
  unrolled->times = times;
  unrolled->sequence = (Sequence){commands->items, .count = commands->count};
}

// Of replays in one graph.
static int64_t most_unrolled(Replays *replays, const Backend *backend) {
  const Sequence *once = &replays->once;
  return !backend->ops->capture || once->count == 0 || once->count > MAX_UNROLLED_COMMANDS ||
                 transforms(once)
             ? 0
             : MAX_UNROLLED_COMMANDS / once->count;
}

Sequence *unrolled_run(Replays *replays, Backend *backend, int64_t times) {
  if (times != replays->run.times && times == replays->latest_times &&
      times <= most_unrolled(replays, backend) && replays->runs_unrolled < MAX_RUNS_UNROLLED) {
    replays->runs_unrolled++;
    unroll(replays, backend, &replays->run, times);
  }
  replays->latest_times = times;
  return times == replays->run.times ? &replays->run.sequence : NULL;
}

// The graph must repay its making.
Sequence *unrolled_bodies(Replays *replays, Backend *backend, int64_t times) {
  const int64_t most = replays->bodies.times ? 0 : most_unrolled(replays, backend) / 4;
  if (most > 1 && times >= 8 * most) unroll(replays, backend, &replays->bodies, most);
  return replays->bodies.times ? &replays->bodies.sequence : NULL;
}

void replays_free(Replays *replays, Backend *backend) {
  free_graphs(&replays->once, backend);
  free_graphs(&replays->body, backend);
  free_graphs(&replays->closing, backend);
  free_unrolled(&replays->run, backend);
  free_unrolled(&replays->bodies, backend);
  free(replays->compiled.items);
  free(replays->launches.items);
  footprint_remove(&object_footprint, compiled_bytes(replays));
}
