#include "runtime/memory/pinned.h"

#include <stdlib.h>
#include <string.h>

#include "os/memory.h"
#include "os/set.h"
#include "os/thread.h"
#include "runtime/call.h"

typedef struct {
  const BackendOps *ops;
  void *context;
  char *memory;
  int64_t bytes;
} PinnedBuffer;

// Ranges that overlap count as equal.
static int compare_ranges(const void *first, const void *second) {
  const PinnedBuffer *a = first;
  const PinnedBuffer *b = second;
  int64_t offset = (intptr_t)a->memory - (intptr_t)b->memory;
  return offset >= b->bytes ? 1 : -offset >= a->bytes ? -1 : 0;
}

static Mutex lock = MUTEX_UNLOCKED;
static Set buffers = {.compare = compare_ranges};

static PinnedBuffer *holder_of(const void *memory) {
  return set_find(&buffers, &(PinnedBuffer){.memory = (char *)memory, .bytes = 1});
}

// Memory is pinned by whole pages.
static int64_t footprint_of(const PinnedBuffer *buffer) {
  return round_up(buffer->bytes, 4 * KIB);
}

static bool pin(Device *device, PinnedBuffer *buffer, Error *error) {
  Call call;
  if (!call_begin(&call, device, UNRECORDED, error)) return false;
  buffer->ops = call.backend->ops;
  buffer->context = call.backend->context;
  long wait = 0;
  do buffer->memory = buffer->ops->allocate_pinned(call.backend, buffer->bytes, error);
  while (!buffer->memory && call_make_room(&call, false, &wait));
  return call_end(&call);
}

static bool enlist(const PinnedBuffer *buffer, Error *error) {
  mutex_lock(&lock);
  bool added = set_add(&buffers, buffer, error);
  mutex_unlock(&lock);
  return added;
}

static void destroy(PinnedBuffer *buffer) {
  if (buffer->memory) buffer->ops->release_pinned(buffer->context, buffer->memory);
  footprint_remove(&object_footprint, footprint_of(buffer));
  free(buffer);
}

void *pinned_allocate(Device *device, int64_t bytes, Error *error) {
  PinnedBuffer *buffer = allocate_zeroed(sizeof *buffer, error);
  if (!buffer) return NULL;
  buffer->bytes = bytes;
  footprint_add(&object_footprint, footprint_of(buffer));
  if (pin(device, buffer, error) && enlist(buffer, error))
    return memset(buffer->memory, 0, (size_t)bytes);
  destroy(buffer);
  return NULL;
}

void pinned_release(void *memory) {
  mutex_lock(&lock);
  PinnedBuffer *buffer = holder_of(memory);
  if (buffer) set_remove(&buffers, buffer);
  mutex_unlock(&lock);
  if (buffer) destroy(buffer);
}

bool pinned_covers(const Backend *backend, const void *memory, int64_t bytes) {
  if (!memory) return false;
  mutex_lock(&lock);
  const PinnedBuffer *buffer = holder_of(memory);
  bool covered = buffer && buffer->ops == backend->ops &&
                 (const char *)memory - buffer->memory + bytes <= buffer->bytes;
  mutex_unlock(&lock);
  return covered;
}
