// Moves host data to and from a device at the speed of the bus.
//
// A transfer is cut into chunks, which pass through a small ring of pinned slots. One thread cannot
// copy as fast as the bus runs, so a team fills or drains each slot, a piece to a thread, while the
// other slots are on the bus. Driver calls are made per chunk, not per piece, because threads that
// meet at the driver's lock put each other to sleep.
#pragma once

#include "command/backend.h"
#include "os/workers.h"
#include "runtime/transfer/host.h"

#define STAGING_SLOTS 8
#define MAX_SLOT_BYTES (16 * MIB)

typedef struct {
  Backend *backend;
  Workers *workers;
  char *arena;  // pinned; grows to at most STAGING_SLOTS * MAX_SLOT_BYTES
  int64_t arena_bytes;
  int stream_count;
  Stream *streams[STAGING_SLOTS];
} Staging;

// Queues the work for `items` items that lie at `in`, with results to `out`.
typedef bool (*ChunkTask)(const void *context, int64_t items, void *in, void *out, Error *error);

typedef struct {
  const HostData *host;  // NULL if nothing moves this way
  char *device;
  int64_t item_bytes;
  int64_t bytes;  // in all; a plain copy may end inside its last item
} TransferSide;

// With one side it is an upload or a download. With both, each chunk goes up, through `task` and
// down, so that the bus runs both ways at once; the device memory then holds one chunk for each
// slot.
typedef struct {
  TransferSide up, down;
  int64_t items, chunk_items;
  ChunkTask task;
  const void *context;
} Transfer;

void staging_init(Staging *staging, Backend *backend, Workers *workers);
void staging_destroy(Staging *staging);

// Pinned memory that is the caller's until the next use of `staging`.
char *staging_arena(Staging *staging, int64_t bytes, Error *error);

int64_t staging_chunk_items(int64_t items, int64_t item_bytes);
// Runs after all queued work, and returns when the transfer is complete.
bool staging_run(Staging *staging, const Transfer *transfer, Error *error);
