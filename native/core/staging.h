// Moves host data to and from a device at the speed of the bus.
//
// One thread cannot copy as fast as the bus runs, so several lanes share the chunks of a transfer.
// A lane is a thread with two pinned slots: it fills or drains one while the other is on the bus.
#pragma once

#include "core/backend.h"
#include "core/host.h"
#include "core/workers.h"

#define MAX_LANES 14
#define SLOTS_PER_LANE 2
#define MAX_SLOT_BYTES (4 * MIB)

typedef struct {
  Backend *backend;
  Workers *workers;
  char *arena;  // pinned; grows to at most MAX_LANES * SLOTS_PER_LANE * MAX_SLOT_BYTES
  int64_t arena_bytes;
  int stream_count;
  Stream *streams[MAX_LANES * SLOTS_PER_LANE];
} Staging;

// Queues the work for `items` items that lie at `in`, with results to `out`.
typedef bool (*ChunkTask)(const void *context, int64_t items, void *in, void *out, Error *error);

// A transfer of equal items. With a source alone it is an upload and with a sink alone a download.
// With both, each chunk goes up, through `task` and down, so that the bus runs both ways at once;
// the device memory then holds one chunk for each slot.
typedef struct {
  const HostData *source, *sink;
  char *device_in, *device_out;
  int64_t items, in_item_bytes, out_item_bytes;
  int64_t chunk_items;  // these two are set by staging_divide
  int lanes;
  ChunkTask task;
  const void *context;
} Transfer;

void staging_init(Staging *staging, Backend *backend, Workers *workers);
void staging_destroy(Staging *staging);

// Pinned memory that is the caller's until the next use of `staging`.
char *staging_arena(Staging *staging, int64_t bytes, Error *error);

void staging_divide(const Staging *staging, Transfer *transfer);
// Runs after all queued work, and returns when the transfer is complete.
bool staging_run(Staging *staging, const Transfer *transfer, Error *error);

bool staging_upload(Staging *staging, const HostData *from, void *to, int64_t bytes, Error *error);
bool staging_download(Staging *staging, void *from, const HostData *to, int64_t bytes,
                      Error *error);
