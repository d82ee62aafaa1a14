#include "runtime/recording/repeat.h"

#include "runtime/transfer/host_copy.h"

static bool replay_and_look(Call *call, const Sequence *sequence, Loop *loop) {
  _Alignas(Element) char room[sizeof(Element)];
  if (!sequence_replay(sequence, call->backend, call->error) ||
      !host_fetch(call, loop->flag, room, dtype_bytes(loop->dtype)))
    return false;
  loop_goes_on(loop, element_load(room, loop->dtype, 0));
  return true;
}

bool repeat_until(Call *call, Sequence *sequence, Loop *loop) {
  Backend *backend = call->backend;
  while (!loop->stopped && loop->replays < loop->limit) {
    // A loop that ends at once would not repay a graph.
    if (loop->replays > 0) {
      sequence_make_loop_graph(sequence, backend, call->error);
      if (!sequence->loop_graph) sequence_make_graph(sequence, backend, call->error);
      if (call->error->status != STATUS_OK) return false;
    }
    if (sequence->loop_graph)
      return backend->ops->replay_until(backend, sequence->loop_graph, loop, call->error);
    if (!replay_and_look(call, sequence, loop)) return false;
  }
  return true;
}
