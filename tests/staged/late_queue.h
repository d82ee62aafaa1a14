// In-order queues whose work runs only when something waits for it.
#pragma once

#include "command/backend.h"
#include "guarded_memory.h"
#include "os/linked_lists.h"

typedef struct Work {
  STAILQ_ENTRY(Work) link;
  enum { WORK_COMMAND, WORK_TRANSFER, WORK_FOLLOW } kind;
  Command command;  // a transfer is its `copy`
  Stream *leader;
  int64_t leaders_count;
} Work;

struct Stream {
  LIST_ENTRY(Stream) link;
  STAILQ_HEAD(, Work) pending;
  int64_t queued, done;
};

typedef struct {
  Backend *cpu;
  GuardedMemory memory;
  LIST_HEAD(, Stream) streams;
} Machine;

void stream_init(Machine *machine, Stream *stream);
bool stream_add(Machine *machine, Stream *stream, const Work *work, Error *error);
// Runs the stream's work until this much is done, and only what that needs of other streams.
void stream_advance(Machine *machine, Stream *stream, int64_t count);
void machine_finish(Machine *machine);
