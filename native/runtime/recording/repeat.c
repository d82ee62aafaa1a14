#include "runtime/recording/repeat.h"

#include "runtime/transfer/host_copy.h"

static bool look(Call *call, Loop *loop) {
  _Alignas(Element) char room[sizeof(Element)];
  if (!host_fetch(call, loop->flag, room, dtype_bytes(loop->dtype))) return false;
  loop_goes_on(loop, element_load(room, loop->dtype, 0));
  return true;
}

bool repeat_until(Call *call, Sequence *sequence, Loop *loop) {
  Backend *backend = call->backend;
  while (!loop->stopped && loop->replays < loop->limit) {
    if (sequence->loop_graph)
      return backend->ops->replay_until(backend, sequence->loop_graph, loop, call->error);
    if (!sequence_replay(sequence, backend, call->error)) return false;
    // A loop that ends at once would not repay a graph. It is built while the second replay runs.
    if (loop->replays > 0) {
      sequence_make_loop_graph(sequence, backend, call->error);
      if (!sequence->loop_graph) sequence_make_graph(sequence, backend, call->error);
    }
    if (call->error->status != STATUS_OK || !look(call, loop)) return false;
  }
  return true;
}
