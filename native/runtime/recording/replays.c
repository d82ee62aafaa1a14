#include "runtime/recording/replays.h"

#include <stdlib.h>

#include "runtime/memory/footprint.h"

static bool replay(Sequence *sequence, Backend *backend, int64_t times, Error *error) {
  const Command *first = sequence->commands;
  if (times > 0 && times >> MAX_REPLAY_BITS == 0 && sequence->count == 1 &&
      first->kind == COMMAND_FUSED && first->fused.fusion->loops) {
    FusedRun run = first->fused;
    run.times = times;
    return submit_fused(backend, &run, error);
  }
  if (sequence->count > 1) sequence_make_graph(sequence, backend, error);
  bool ok = error->status == STATUS_OK;
  for (int64_t i = 0; ok && i < times; i++) ok = sequence_replay(sequence, backend, error);
  return ok;
}

static bool has_plain_transforms(const Sequence *sequence) {
  for (int64_t i = 0; i < sequence->count; i++) {
    if (sequence->commands[i].kind == COMMAND_FFT) return true;
  }
  return false;
}

void replays_make_graphs(Replays *replays, Backend *backend, Error *error) {
  sequence_make_graph(&replays->once, backend, error);
  if (replays->body.count == 0) return;
  if (has_plain_transforms(&replays->body)) sequence_make_graph(&replays->body, backend, error);
  if (replays->opening.count && has_plain_transforms(&replays->closing))
    sequence_make_graph(&replays->closing, backend, error);
}

bool replays_run(Replays *replays, Backend *backend, int64_t times, Error *error) {
  if (times < 2 || replays->body.count == 0) return replay(&replays->once, backend, times, error);
  return replay(&replays->opening, backend, 1, error) &&
         replay(&replays->body, backend, times - 1, error) &&
         replay(replays->opening.count ? &replays->closing : &replays->once, backend, 1, error);
}

void replays_free(Replays *replays, Backend *backend) {
  sequence_free_graphs(&replays->once, backend);
  sequence_free_graphs(&replays->body, backend);
  sequence_free_graphs(&replays->closing, backend);
  free(replays->compiled.items);
  free(replays->launches.items);
  footprint_remove(&object_footprint, replays->footprint);
}
