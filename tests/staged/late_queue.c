#include "late_queue.h"

#include <stdlib.h>
#include <string.h>

#include "os/memory.h"

#include "fusion_interpreter.h"
#include "spectrum.h"

#define MAX_PENDING 1024

void stream_init(Machine *machine, Stream *stream) {
  STAILQ_INIT(&stream->pending);
  LIST_INSERT_HEAD(&machine->streams, stream, link);
}

bool stream_add(Machine *machine, Stream *stream, const Work *work, Error *error) {
  Work *kept = allocate_zeroed(sizeof *kept, error);
  if (!kept) return false;
  *kept = *work;
  STAILQ_INSERT_TAIL(&stream->pending, kept, link);
  stream_advance(machine, stream, ++stream->queued - MAX_PENDING);
  return true;
}

static void perform(Machine *machine, const Work *work) {
  const Copy *copy = &work->command.copy;
  if (work->kind == WORK_FOLLOW) {
    stream_advance(machine, work->leader, work->leaders_count);
  } else if (work->kind == WORK_TRANSFER) {
    memcpy(guarded_contents(&machine->memory, copy->to),
           guarded_contents(&machine->memory, copy->from), (size_t)copy->bytes);
  } else {
    Accesses accesses;
    command_accesses(&work->command, &accesses);
    guarded_reveal(&machine->memory, &accesses);
    if (work->command.kind == COMMAND_FUSED) {
      interpret_fusion(&work->command.fused);
    } else if (work->command.kind == COMMAND_SCALE) {
      run_scale(&work->command.scale);
    } else if (work->command.kind == COMMAND_HERMITIAN) {
      run_hermitian(&work->command.hermitian);
    } else {
      backend_run(machine->cpu, &work->command, NULL);
    }
    guarded_conceal(&machine->memory, &accesses);
  }
}

void stream_advance(Machine *machine, Stream *stream, int64_t count) {
  while (stream->done < count) {
    Work *work = STAILQ_FIRST(&stream->pending);
    // A transfer goes last where it may, so that work which did not wait for it misses it.
    const Work *next = stream->done + 1 < count ? STAILQ_NEXT(work, link) : NULL;
    if (work->kind == WORK_TRANSFER && next && next->kind == WORK_FOLLOW &&
        next->leader->done < next->leaders_count) {
      perform(machine, &(Work){.kind = WORK_FOLLOW,
                               .leader = next->leader,
                               .leaders_count = next->leaders_count});
      continue;
    }
    perform(machine, work);
    STAILQ_REMOVE_HEAD(&stream->pending, link);
    stream->done++;
    free(work);
  }
}

void machine_finish(Machine *machine) {
  for (Stream *stream = LIST_FIRST(&machine->streams); stream; stream = LIST_NEXT(stream, link))
    stream_advance(machine, stream, stream->queued);
}
