#include "core/staging.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "core/pinned.h"

static int64_t tune(const char *name, int64_t fallback) {
  const char *v = getenv(name);
  return v ? atoll(v) : fallback;
}  // TUNE
// Each chunk costs a driver call, and the lanes take turns at the driver's lock.
#define MIN_CHUNK_BYTES (tune("T_MIN", 128) * KIB)
#define MAX_CHUNK_BYTES (tune("T_MAX", 2048) * KIB)
// A plain copy is cut on multiples of this, which every element size divides.
#define COPY_ITEM_BYTES 16

typedef struct {
  Staging *staging;
  const Transfer *transfer;
  int64_t in_bytes, out_bytes;  // a plain copy may end inside its last item
  int64_t slot_bytes;
  char *pinned_source, *pinned_sink;  // set where the host's own memory can go on the bus
  _Atomic int64_t next_item;
  atomic_bool failed;
  pthread_mutex_t main_queue;  // lanes take turns to queue the task
  Error *error;
} Job;

typedef struct {
  int index;
  Stream *stream;
  char *memory;
  int64_t first, items;  // in flight; items is 0 when the slot is free
} Slot;

void staging_init(Staging *staging, Backend *backend, Workers *workers) {
  *staging = (Staging){.backend = backend, .workers = workers};
}

static void release_arena(Staging *staging) {
  if (staging->arena)
    staging->backend->ops->release_pinned(staging->backend->ordinal, staging->arena);
  staging->arena = NULL;
  staging->arena_bytes = 0;
}

void staging_destroy(Staging *staging) {
  for (int i = 0; i < staging->stream_count; i++) {
    staging->backend->ops->close_stream(staging->backend, staging->streams[i]);
  }
  staging->stream_count = 0;
  release_arena(staging);
}

char *staging_arena(Staging *staging, int64_t bytes, Error *error) {
  if (bytes <= staging->arena_bytes) return staging->arena;
  release_arena(staging);
  int64_t size = 256 * KIB;
  while (size < bytes) size *= 2;  // pinning is slow, so grow seldom
  staging->arena = staging->backend->ops->allocate_pinned(staging->backend, size, error);
  if (staging->arena) staging->arena_bytes = size;
  return staging->arena;
}

static bool open_streams(Staging *staging, int count, Error *error) {
  while (staging->stream_count < count) {
    Stream *stream = staging->backend->ops->open_stream(staging->backend, error);
    if (!stream) return false;
    staging->streams[staging->stream_count++] = stream;
  }
  return true;
}

void staging_divide(const Staging *staging, Transfer *transfer) {
  int64_t threads = workers_threads(staging->workers);
  // Lanes spin while they wait for the bus, so leave two cores to the rest of the process.
  int64_t lanes = clamp64(threads - 2, min64(threads, 2), tune("T_LANES", MAX_LANES));
  int64_t item_bytes = max64(transfer->in_item_bytes, transfer->out_item_bytes);
  int64_t even_share =
      divide_up(transfer->items * item_bytes, lanes * tune("T_PER", SLOTS_PER_LANE));
  int64_t chunk_bytes = round_up(clamp64(even_share, MIN_CHUNK_BYTES, MAX_CHUNK_BYTES), 4 * KIB);
  transfer->chunk_items = clamp64(chunk_bytes / item_bytes, 1, transfer->items);
  transfer->lanes = (int)min64(lanes, divide_up(transfer->items, transfer->chunk_items));
}

typedef struct {
  int64_t first, bytes;
} Span;

static Span slot_span(const Slot *slot, int64_t item_bytes, int64_t total_bytes) {
  int64_t first = slot->first * item_bytes;
  return (Span){first, min64(slot->items * item_bytes, total_bytes - first)};
}

static bool queue_task(Job *job, const Slot *slot, void *in, void *out, Error *error) {
  Backend *backend = job->staging->backend;
  const Transfer *transfer = job->transfer;
  pthread_mutex_lock(&job->main_queue);
  bool ok = backend->ops->follow(backend, NULL, slot->stream, error) &&
            transfer->task(transfer->context, slot->items, in, out, error) &&
            backend->ops->follow(backend, slot->stream, NULL, error);
  pthread_mutex_unlock(&job->main_queue);
  return ok;
}

static bool start_chunk(Job *job, const Slot *slot, Error *error) {
  Backend *backend = job->staging->backend;
  const Transfer *transfer = job->transfer;
  int64_t place = transfer->task ? slot->index * transfer->chunk_items : slot->first;
  char *in = transfer->source ? transfer->device_in + place * transfer->in_item_bytes : NULL;
  char *out = transfer->sink ? transfer->device_out + place * transfer->out_item_bytes : NULL;
  if (transfer->source) {
    Span span = slot_span(slot, transfer->in_item_bytes, job->in_bytes);
    char *from = job->pinned_source ? job->pinned_source + span.first : slot->memory;
    if (!job->pinned_source && !host_read(transfer->source, span.first, span.bytes, from, error)) {
      return false;
    }
    if (!backend->ops->copy(backend, slot->stream, in, from, span.bytes, error)) return false;
  }
  if (transfer->task && !queue_task(job, slot, in, out, error)) return false;
  if (!transfer->sink) return true;
  Span span = slot_span(slot, transfer->out_item_bytes, job->out_bytes);
  char *to = job->pinned_sink ? job->pinned_sink + span.first : slot->memory;
  return backend->ops->copy(backend, slot->stream, to, out, span.bytes, error);
}

// Waits even after a failure, so that no copy is left in flight.
static void finish_chunk(Job *job, Slot *slot, Error *error) {
  if (slot->items == 0) return;
  Backend *backend = job->staging->backend;
  const Transfer *transfer = job->transfer;
  backend->ops->wait(backend, slot->stream, error);
  if (error->status == STATUS_OK && transfer->sink && !job->pinned_sink) {
    Span span = slot_span(slot, transfer->out_item_bytes, job->out_bytes);
    host_write(transfer->sink, span.first, span.bytes, slot->memory, error);
  }
  slot->items = 0;
}

static bool claim_chunk(Job *job, Slot *slot) {
  const Transfer *transfer = job->transfer;
  slot->first = atomic_fetch_add(&job->next_item, transfer->chunk_items);
  if (job->failed || slot->first >= transfer->items) return false;
  slot->items = min64(transfer->chunk_items, transfer->items - slot->first);
  return true;
}

static void run_lane(void *context, int lane) {
  Job *job = context;
  Staging *staging = job->staging;
  Slot slots[SLOTS_PER_LANE];
  for (int i = 0; i < SLOTS_PER_LANE; i++) {
    int index = lane * SLOTS_PER_LANE + i;
    slots[i] = (Slot){.index = index,
                      .stream = staging->streams[index],
                      .memory = staging->arena + index * job->slot_bytes};
  }
  Error error;
  error_clear(&error);
  staging->backend->ops->enter(staging->backend, &error);
  int turn = 0;
  while (error.status == STATUS_OK && claim_chunk(job, &slots[turn])) {
    start_chunk(job, &slots[turn], &error);
    turn = (turn + 1) % SLOTS_PER_LANE;
    finish_chunk(job, &slots[turn], &error);
  }
  for (int i = 0; i < SLOTS_PER_LANE; i++) {
    finish_chunk(job, &slots[(turn + i) % SLOTS_PER_LANE], &error);
  }
  if (error.status != STATUS_OK && !atomic_exchange(&job->failed, true)) *job->error = error;
}

static char *pinned_address(const Staging *staging, const HostData *host, int64_t bytes) {
  char *address = host ? host_address(host) : NULL;
  return pinned_covers(staging->backend, address, bytes) ? address : NULL;
}

static bool run_job(Staging *staging, const Transfer *transfer, int64_t in_bytes, int64_t out_bytes,
                    Error *error) {
  int64_t item_bytes = max64(transfer->in_item_bytes, transfer->out_item_bytes);
  Job job = {.staging = staging,
             .transfer = transfer,
             .in_bytes = in_bytes,
             .out_bytes = out_bytes,
             .slot_bytes = round_up(transfer->chunk_items * item_bytes, 256),
             .pinned_source = pinned_address(staging, transfer->source, in_bytes),
             .pinned_sink = pinned_address(staging, transfer->sink, out_bytes),
             .main_queue = PTHREAD_MUTEX_INITIALIZER,
             .error = error};
  int slots = transfer->lanes * SLOTS_PER_LANE;
  bool shared = transfer->lanes > 1;
  if (!open_streams(staging, slots, error) ||
      !staging_arena(staging, slots * job.slot_bytes, error) ||
      (shared && transfer->source && !host_share(transfer->source, error)) ||
      (shared && transfer->sink && !host_share(transfer->sink, error)) ||
      !staging->backend->ops->wait(staging->backend, NULL, error)) {
    return false;
  }
  workers_run(staging->workers, transfer->lanes, run_lane, &job);
  return !job.failed;
}

bool staging_run(Staging *staging, const Transfer *transfer, Error *error) {
  return run_job(staging, transfer, transfer->items * transfer->in_item_bytes,
                 transfer->items * transfer->out_item_bytes, error);
}

// Host memory needs no slots: the threads copy straight to and from it.
typedef struct {
  const Transfer *transfer;
  int64_t bytes;
  atomic_bool *failed;
  Error *error;
} LocalCopy;

static void copy_range(const void *context, int thread, int64_t begin, int64_t end) {
  const LocalCopy *copy = context;
  const Transfer *transfer = copy->transfer;
  Error error;
  error_clear(&error);
  bool ok =
      transfer->source
          ? host_read(transfer->source, begin, end - begin, transfer->device_in + begin, &error)
          : host_write(transfer->sink, begin, end - begin, transfer->device_out + begin, &error);
  if (!ok && !atomic_exchange(copy->failed, true)) *copy->error = error;
}

static bool run_copy(Staging *staging, Transfer *transfer, int64_t bytes, Error *error) {
  Backend *backend = staging->backend;
  const HostData *host = transfer->source ? transfer->source : transfer->sink;
  if (!backend->discrete) {
    int64_t grain = 256 * KIB;
    atomic_bool failed = false;
    LocalCopy copy = {transfer, bytes, &failed, error};
    if (bytes > grain && !host_share(host, error)) return false;
    workers_for(staging->workers, bytes, grain, copy_range, &copy);
    return !failed;
  }
  char *pinned = pinned_address(staging, host, bytes);
  if (pinned) {
    return backend->ops->copy(backend, NULL, transfer->source ? transfer->device_in : pinned,
                              transfer->source ? pinned : transfer->device_out, bytes, error) &&
           backend->ops->wait(backend, NULL, error);
  }
  transfer->items = divide_up(bytes, COPY_ITEM_BYTES);
  transfer->in_item_bytes = transfer->out_item_bytes = COPY_ITEM_BYTES;
  staging_divide(staging, transfer);
  return run_job(staging, transfer, bytes, bytes, error);
}

bool staging_upload(Staging *staging, const HostData *from, void *to, int64_t bytes, Error *error) {
  return run_copy(staging, &(Transfer){.source = from, .device_in = to}, bytes, error);
}

bool staging_download(Staging *staging, void *from, const HostData *to, int64_t bytes,
                      Error *error) {
  return run_copy(staging, &(Transfer){.sink = to, .device_out = from}, bytes, error);
}
