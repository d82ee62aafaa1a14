#include "runtime/recording.h"

#include <stdlib.h>

#include "os/memory.h"
#include "os/set.h"

#define MAX_COMMANDS 100000
// A guess at what the driver keeps for each command of a graph.
#define NOMINAL_NODE_BYTES (8 * KIB)

// What a recording holds a reference to, each once and in order of first use.
typedef struct {
  List list;
  Set set;
  int64_t count_before_call;
  void (*release)(const void *item);
} Holdings;

struct Recording {
  Backend recorder;  // first, so that the stand-in finds its recording
  Device *device;
  LIST_ENTRY(Recording) link;  // until it is closed
  int64_t thread;
  bool listing, closed;
  List commands;
  int64_t commands_before_call;
  Holdings plans, arrays;
  Block *scratch;
  void *graph;
  int64_t footprint;  // of the commands and the graph
  Orphan orphan;
};

static const void *held_item(const Holdings *holdings, int64_t index) {
  return ((const void **)holdings->list.items)[index];
}

// Returns whether the item is new to them, and so is owed a reference.
static bool hold(Holdings *holdings, const void *item, Error *error) {
  if (set_find(&holdings->set, item) || !set_add(&holdings->set, item, error)) return false;
  if (list_append(&holdings->list, &item, sizeof item, error)) return true;
  set_remove(&holdings->set, item);
  return false;
}

static void keep_only(Holdings *holdings, int64_t count) {
  while (holdings->list.count > count) {
    const void *item = held_item(holdings, --holdings->list.count);
    set_remove(&holdings->set, item);
    holdings->release(item);
  }
}

static void release_plan(const void *plan) {
  plan_release((Plan *)plan);
}

static void release_array(const void *array) {
  array_release(array);
}

static bool list_command(Backend *recorder, const Command *command, Error *error) {
  Recording *recording = (Recording *)recorder;
  if (recording->commands.count == MAX_COMMANDS) {
    return REFUSE(error,
                  "a recording holds at most %d commands; record one step and run it many times",
                  MAX_COMMANDS);
  }
  return list_append(&recording->commands, command, sizeof *command, error);
}

static const BackendOps RECORDER_OPS = {.run = list_command};

Recording *recording_begin(Device *device, Error *error) {
  int64_t thread = device->runtime->thread_id(error);
  Call call;
  if (error->status != STATUS_OK || !call_begin(&call, device, NEEDS_HOST, error)) return NULL;
  Recording *recording = allocate_zeroed(sizeof *recording, error);
  if (recording) {
    *recording =
        (Recording){.recorder = *call.backend,
                    .device = device,
                    .thread = thread,
                    .listing = true,
                    .plans = {.set.compare = compare_addresses, .release = release_plan},
                    .arrays = {.set.compare = compare_addresses, .release = release_array}};
    recording->recorder.ops = &RECORDER_OPS;
    LIST_INSERT_HEAD(&device->unfinished_recordings, recording, link);
    footprint_add(&object_footprint, sizeof *recording);
    device->listing++;
    device_retain(device);
  }
  call_end(&call);
  return recording;
}

Recording *recording_of_thread(const Device *device, int64_t thread) {
  Recording *recording = LIST_FIRST(&device->unfinished_recordings);
  while (recording && recording->thread != thread) recording = LIST_NEXT(recording, link);
  return recording;
}

Backend *recording_start_call(Recording *recording) {
  recording->commands_before_call = recording->commands.count;
  recording->plans.count_before_call = recording->plans.list.count;
  recording->arrays.count_before_call = recording->arrays.list.count;
  return &recording->recorder;
}

void recording_end_call(Recording *recording, Call *call) {
  const List *plans = &call->queue->plans;
  for (int64_t i = 0; i < plans->count; i++) {
    Plan *plan = ((Plan **)plans->items)[i];
    if (hold(&recording->plans, plan, call->error)) plan->references++;
  }
  bool refused = call->error->status != STATUS_OK;
  if (refused) {
    recording->commands.count = recording->commands_before_call;
    keep_only(&recording->plans, recording->plans.count_before_call);
    keep_only(&recording->arrays, recording->arrays.count_before_call);
  }
  while (call->scratch) {
    Block *block = call->scratch;
    call->scratch = block->next_of_owner;
    if (refused && !block->in_recording) {
      pool_give(&call->queue->pool, block);
    } else {
      block->in_recording = true;
      block->next_of_owner = recording->scratch;
      recording->scratch = block;
    }
  }
}

Block *recording_spare_block(Recording *recording, int64_t bytes) {
  Block **best = NULL;
  for (Block **link = &recording->scratch; *link; link = &(*link)->next_of_owner) {
    if ((*link)->bytes >= bytes && (!best || (*link)->bytes < (*best)->bytes)) best = link;
  }
  if (!best) return NULL;
  Block *block = *best;
  *best = block->next_of_owner;
  return block;
}

bool recording_keep_array(Recording *recording, const Array *array, Error *error) {
  if (hold(&recording->arrays, array, error)) array_retain(array);
  return error->status == STATUS_OK;
}

static void stop_listing(Recording *recording) {
  if (!recording->listing) return;
  recording->listing = false;
  recording->device->listing--;
  LIST_REMOVE(recording, link);
  LIST_INSERT_HEAD(&recording->device->recordings, recording, link);
}

static bool check_usable(const Recording *recording, Error *error) {
  if (recording->closed) return FAIL(error, STATUS_WRONG_STATE, "the recording is closed");
  for (int64_t i = 0; i < recording->arrays.list.count; i++) {
    if (!array_check_open(held_item(&recording->arrays, i),
                          "an array or object that the recording uses", error))
      return false;
  }
  return true;
}

bool recording_finish(Recording *recording, Error *error) {
  Call call;
  if (!call_begin(&call, recording->device, UNRECORDED, error)) return false;
  stop_listing(recording);
  Backend *backend = call.backend;
  if (check_usable(recording, error) && backend->ops->capture && recording->commands.count > 0) {
    recording->graph = backend->ops->capture(backend, (const Command *)recording->commands.items,
                                             recording->commands.count, error);
  }
  recording->footprint = recording->commands.capacity * (int64_t)sizeof(Command) +
                         (recording->graph ? recording->commands.count * NOMINAL_NODE_BYTES : 0);
  footprint_add(&object_footprint, recording->footprint);
  return call_end(&call);
}

static bool replay(Backend *backend, const Recording *recording, Error *error) {
  if (recording->graph) return backend->ops->replay(backend, recording->graph, error);
  for (int64_t i = 0; i < recording->commands.count; i++) {
    if (!backend_run(backend, (const Command *)recording->commands.items + i, error)) return false;
  }
  return true;
}

bool recording_run(Recording *recording, int64_t times, bool waits, Error *error) {
  Call call;
  if (!call_begin(&call, recording->device, NEEDS_HOST, error)) return false;
  bool ok = check_usable(recording, error);
  for (int64_t i = 0; ok && i < times; i++) ok = replay(call.backend, recording, error);
  if (ok && waits) call.backend->ops->wait(call.backend, NULL, error);
  return call_end(&call);
}

static void free_on_device(Recording *recording) {
  Device *device = recording->device;
  Backend *backend = device->queue.backend;
  stop_listing(recording);
  LIST_REMOVE(recording, link);
  recording->closed = true;
  if (recording->graph) backend->ops->destroy_graph(backend, recording->graph);
  keep_only(&recording->plans, 0);
  pool_give_all(&device->queue.pool, recording->scratch);
  keep_only(&recording->arrays, 0);
  free(recording->arrays.list.items);
  free(recording->plans.list.items);
  free(recording->commands.items);
  footprint_remove(&object_footprint, recording->footprint);
}

void recordings_close_all(Device *device) {
  while (!LIST_EMPTY(&device->unfinished_recordings))
    stop_listing(LIST_FIRST(&device->unfinished_recordings));
  while (!LIST_EMPTY(&device->recordings)) free_on_device(LIST_FIRST(&device->recordings));
}

void recording_close(Recording *recording) {
  // Not a call: this must also work on a device that is closing or has failed.
  Queue *queue = &recording->device->queue;
  mutex_lock(&queue->lock);
  if (!recording->closed) free_on_device(recording);
  mutex_unlock(&queue->lock);
}

static void free_orphan(void *owner) {
  Recording *recording = owner;
  if (!recording->closed) free_on_device(recording);
  footprint_remove(&object_footprint, sizeof *recording);
  free(recording);
}

void recording_release(Recording *recording) {
  recording->orphan = (Orphan){NULL, recording, free_orphan};
  device_abandon(recording->device, &recording->orphan);
}
