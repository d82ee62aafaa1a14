#include "runtime/recording/parts.h"

#include <stdlib.h>

static void release_array(const void *array) {
  array_release(array);
}

bool start_part(Recording *recording, int64_t thread, Error *error) {
  Device *device = recording->device;
  Part *part = allocate_zeroed(sizeof *part, error);
  if (!part || !list_append(&recording->parts, &part, sizeof(void *), error)) {
    free(part);
    return false;
  }
  part->owner = recording;
  tape_start(&device->tapes, &part->tape, device->queue.backend, thread, release_array);
  footprint_add(&object_footprint, sizeof *part);
  return true;
}

bool tape_check_usable(const Tape *tape, Error *error) {
  if (tape->closed) return FAIL(error, STATUS_WRONG_STATE, "the recording is closed");
  for (int64_t i = 0; i < tape->arrays.list.count; i++) {
    if (!array_check_open(held_item(&tape->arrays, i), "an array or object that the recording uses",
                          error))
      return false;
  }
  return true;
}

static bool is_closed(const Recording *recording) {
  return (*LIST_AT(recording->parts, Part *, 0))->tape.closed;
}

bool recording_check_usable(const Recording *recording, Error *error) {
  FOR_EACH_PART(part, recording) {
    if (!tape_check_usable(&part->tape, error)) return false;
    if (part->inner && is_closed(part->inner))
      return FAIL(error, STATUS_WRONG_STATE, "a recording that this one runs is closed");
    if (part->inner && !recording_check_usable(part->inner, error)) return false;
  }
  return true;
}

bool check_flag(const Call *call, const Array *done) {
  return !done || (array_check_usable(call, done, "done") &&
                   (shape_size(&done->shape) == 1 ||
                    REFUSE(call->error, "done: needed one element, given shape %s",
                           shape_text(&done->shape).text)));
}

bool record_inner_run(Call *call, Recording *inner, const Array *done, int64_t limit) {
  Part *part = (Part *)call->tape;
  Recording *outer = part->owner;
  if (!check_flag(call, done) || !recording_check_usable(inner, call->error)) return false;
  if (limit == 0) return true;
  if (inner->depth == MAX_RECORDING_DEPTH ||
      outer->inner_runs + 1 + inner->inner_runs > MAX_INNER_RUNS) {
    return REFUSE(call->error,
                  "recordings may nest %d deep, and one may hold %d runs of others, theirs "
                  "included; record a step once, and run it many times",
                  MAX_RECORDING_DEPTH, MAX_INNER_RUNS);
  }
  if (!start_part(outer, part->tape.thread, call->error)) return false;
  tape_stop(&call->device->tapes, &part->tape);
  inner->references++;
  part->inner = inner;
  part->done = array_retain(done);
  part->limit = limit;
  outer->depth = (int)max64(outer->depth, inner->depth + 1);
  outer->inner_runs += 1 + inner->inner_runs;
  return true;
}
