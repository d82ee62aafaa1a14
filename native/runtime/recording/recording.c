#include "runtime/recording/recording.h"

#include <stdlib.h>

#include "os/memory.h"
#include "runtime/compiler/compiler.h"
#include "runtime/recording/profile.h"
#include "runtime/recording/repeat.h"

struct Recording {
  Device *device;
  Tape tape;
  _Atomic int64_t slice;
  Orphan orphan;
};

static void release_array(const void *array) {
  array_release(array);
}

Recording *recording_begin(Device *device, Error *error) {
  int64_t thread = device->runtime->thread_id(error);
  Call call;
  if (error->status != STATUS_OK || !call_begin(&call, device, NEEDS_HOST, error)) return NULL;
  Recording *recording = allocate_zeroed(sizeof *recording, error);
  if (recording) {
    recording->device = device;
    recording->slice = 1;
    tape_start(&device->tapes, &recording->tape, call.backend, thread, release_array);
    footprint_add(&object_footprint, sizeof *recording);
    device_retain(device);
  }
  call_end(&call);
  return recording;
}

static bool check_usable(const Tape *tape, Error *error) {
  if (tape->closed) return FAIL(error, STATUS_WRONG_STATE, "the recording is closed");
  for (int64_t i = 0; i < tape->arrays.list.count; i++) {
    if (!array_check_open(held_item(&tape->arrays, i), "an array or object that the recording uses",
                          error))
      return false;
  }
  return true;
}

static bool prepare_replays(const Call *call, const Tape *tape, int64_t times) {
  return check_usable(tape, call->error) &&
         (times == 0 || tape_take_host_steps(tape, call->backend, call->error));
}

bool recording_finish(Recording *recording, bool fuses, Error *setback, Error *error) {
  Call call;
  if (!call_begin(&call, recording->device, UNRECORDED, error)) return false;
  Tape *tape = &recording->tape;
  tape_stop(&call.device->tapes, tape);
  bool can_fuse = call.backend->ops->plan_fusion;
  tape_leave_plain(tape, can_fuse ? "cufft4j.fuse is false" : "only a GPU fuses");
  if (check_usable(tape, error)) {
    if (can_fuse && fuses) compile_tape(&call, tape, setback);
    replays_make_graphs(&tape->replays, call.backend, error);
  }
  return call_end(&call);
}

int64_t recording_commands(const Recording *recording) {
  return recording->tape.commands.count;
}

char *recording_describe(Recording *recording, Error *error) {
  char *text = NULL;
  WITHIN_CALL(
      call, recording->device, NEEDS_HOST, error,
      check_usable(&recording->tape, error) && (text = profile_describe(&recording->tape, error)));
  return text;
}

double *recording_time(Recording *recording, int64_t *launches, Error *error) {
  List times = {0};
  WITHIN_CALL(call, recording->device, NEEDS_HOST, error,
              prepare_replays(&call, &recording->tape, 1) &&
                  profile_replay(&recording->tape, call.backend, &times, error));
  *launches = times.count;
  return times.items;
}

static bool check_flag(const Call *call, const Array *done) {
  return array_check_usable(call, done, "done") &&
         (shape_size(&done->shape) == 1 ||
          REFUSE(call->error, "done: needed one element, given shape %s",
                 shape_text(&done->shape).text));
}

typedef struct {
  Recording *recording;
  const Array *done;
} Run;

// Each slice is a call of its own, so that other threads can use the device meanwhile.
static bool run_slice(void *context, Loop *loop, bool is_last, Error *error) {
  const Run *run = context;
  Tape *tape = &run->recording->tape;
  return WITHIN_CALL(call, run->recording->device, NEEDS_HOST, error,
                     (!run->done || check_flag(&call, run->done)) &&
                         prepare_replays(&call, tape, loop->limit - loop->replays) &&
                         replay_slice(&call, &tape->replays, loop) &&
                         (is_last || call.backend->ops->wait(call.backend, NULL, error)));
}

int64_t recording_run(Recording *recording, const Array *done, int64_t limit, Error *error) {
  Loop loop = {done ? done->data : NULL, done ? done->dtype : FLOAT64, .limit = limit};
  repeat(recording->device->runtime, &recording->slice, &loop, run_slice, &(Run){recording, done},
         error);
  return loop.replays;
}

static bool tape_writes(const Tape *tape, const Array *array) {
  for (int64_t i = tape->commands.count - 1; i >= 0; i--) {
    Accesses list;
    command_accesses((const Command *)tape->commands.items + i, &list);
    for (const Access *access = list.items; access < list.items + list.count; access++) {
      if (access->kind != ACCESS_READ && access->first < array->data + array_bytes(array) &&
          array->data < access->first + access->bytes)
        return true;
    }
  }
  return false;
}

bool recording_writes(Recording *recording, const Array *array, Error *error) {
  bool writes = false;
  WITHIN_CALL(call, recording->device, NEEDS_HOST, error,
              writes = check_flag(&call, array) && check_usable(&recording->tape, error) &&
                       tape_writes(&recording->tape, array));
  return writes;
}

static void close_locked(Recording *recording) {
  tape_close(&recording->device->tapes, &recording->tape, &recording->device->queue.pool);
}

void recording_close(Recording *recording) {
  // Not a call: this must also work on a device that is closing or has failed.
  mutex_lock(&recording->device->queue.lock);
  close_locked(recording);
  mutex_unlock(&recording->device->queue.lock);
}

static void free_orphan(void *recording) {
  close_locked(recording);
  footprint_remove(&object_footprint, sizeof(Recording));
  free(recording);
}

void recording_release(Recording *recording) {
  recording->orphan = (Orphan){NULL, recording, free_orphan};
  device_abandon(recording->device, &recording->orphan);
}
