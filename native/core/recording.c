#include "core/recording.h"

#include <stdlib.h>
#include <string.h>

#define MAX_COMMANDS 100000

// A growing array of equal items.
typedef struct {
  char *items;
  int64_t count, capacity;
} List;

struct Recording {
  Backend recorder;  // first, so that the stand-in finds its recording
  Device *device;
  Recording *next;  // of the device's recordings that are not closed
  int64_t thread;
  bool listing, closed;
  List commands, plans, arrays;
  int64_t commands_before_call;
  Block *scratch;
  void *graph;
  Orphan orphan;
};

static bool append(List *list, const void *item, size_t size, Error *error) {
  if (list->count == list->capacity) {
    char *grown = allocate_zeroed((size_t)(2 * list->count + 16) * size, error);
    if (!grown) return false;
    if (list->count) memcpy(grown, list->items, (size_t)list->count * size);
    free(list->items);
    *list = (List){grown, list->count, 2 * list->count + 16};
  }
  memcpy(list->items + (size_t)list->count++ * size, item, size);
  return true;
}

static const void **pointers(const List *list) {
  return (const void **)list->items;
}

static bool contains(const List *list, const void *pointer) {
  for (int64_t i = list->count - 1; i >= 0; i--) {
    if (pointers(list)[i] == pointer) return true;
  }
  return false;
}

static bool list_command(Backend *recorder, const Command *command, Error *error) {
  Recording *recording = (Recording *)recorder;
  if (recording->commands.count == MAX_COMMANDS) {
    return REFUSE(error,
                  "a recording holds at most %d commands; record one step and run it many times",
                  MAX_COMMANDS);
  }
  return append(&recording->commands, command, sizeof *command, error);
}

static const BackendOps RECORDER_OPS = {.run = list_command};

Recording *recording_begin(Device *device, Error *error) {
  int64_t thread = device->runtime->thread_id(error);
  Call call;
  if (error->status != STATUS_OK || !call_begin(&call, device, NEEDS_HOST, error)) return NULL;
  Recording *recording = allocate_zeroed(sizeof *recording, error);
  if (recording) {
    *recording = (Recording){.recorder = *call.backend,
                             .device = device,
                             .next = device->recordings,
                             .thread = thread,
                             .listing = true};
    recording->recorder.ops = &RECORDER_OPS;
    device->recordings = recording;
    device->listing++;
    device_retain(device);
  }
  call_end(&call);
  return recording;
}

Recording *recording_of_thread(const Device *device, int64_t thread) {
  Recording *recording = device->recordings;
  while (recording && !(recording->listing && recording->thread == thread))
    recording = recording->next;
  return recording;
}

Backend *recording_start_call(Recording *recording) {
  recording->commands_before_call = recording->commands.count;
  return &recording->recorder;
}

void recording_end_call(Recording *recording, Call *call) {
  for (int i = 0; i < call->plan_count && call->error->status == STATUS_OK; i++) {
    Plan *plan = call->plans[i];
    if (!contains(&recording->plans, plan) &&
        append(&recording->plans, &plan, sizeof(void *), call->error))
      plan->references++;
  }
  if (call->error->status != STATUS_OK) recording->commands.count = recording->commands_before_call;
  while (call->scratch) {
    Block *block = call->scratch;
    call->scratch = block->next_of_owner;
    block->next_of_owner = recording->scratch;
    recording->scratch = block;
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
  if (contains(&recording->arrays, array)) return true;
  return append(&recording->arrays, &array, sizeof(void *), error) && array_retain(array);
}

static void stop_listing(Recording *recording) {
  if (recording->listing) recording->device->listing--;
  recording->listing = false;
}

static bool check_usable(const Recording *recording, Error *error) {
  if (recording->closed) return FAIL(error, STATUS_WRONG_STATE, "the recording is closed");
  for (int64_t i = 0; i < recording->arrays.count; i++) {
    if (!array_check_open(pointers(&recording->arrays)[i],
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
  Recording **link = &device->recordings;
  while (*link != recording) link = &(*link)->next;
  *link = recording->next;
  stop_listing(recording);
  recording->closed = true;
  if (recording->graph) backend->ops->destroy_graph(backend, recording->graph);
  for (int64_t i = 0; i < recording->plans.count; i++)
    plan_release((Plan *)pointers(&recording->plans)[i]);
  pool_give_all(&device->queue.pool, recording->scratch);
  for (int64_t i = 0; i < recording->arrays.count; i++)
    array_release(pointers(&recording->arrays)[i]);
  free(recording->arrays.items);
  free(recording->plans.items);
  free(recording->commands.items);
}

void recordings_close_all(Device *device) {
  while (device->recordings) free_on_device(device->recordings);
}

void recording_close(Recording *recording) {
  // Not a call: this must also work on a device that is closing or has failed.
  Queue *queue = &recording->device->queue;
  pthread_mutex_lock(&queue->lock);
  if (!recording->closed) free_on_device(recording);
  pthread_mutex_unlock(&queue->lock);
}

static void free_orphan(void *owner) {
  Recording *recording = owner;
  if (!recording->closed) free_on_device(recording);
  free(recording);
}

void recording_release(Recording *recording) {
  recording->orphan = (Orphan){NULL, recording, free_orphan};
  device_abandon(recording->device, &recording->orphan);
}
