#include "runtime/memory/pinned.h"

#include <stdlib.h>
#include <string.h>

#include "base/set.h"
#include "os/memory.h"
#include "os/thread.h"
#include "runtime/memory/footprint.h"

typedef struct {
  Range range;
  const BackendOps *ops;
  void *context;
} PinnedBuffer;

static Mutex lock = MUTEX_UNLOCKED;
static Set buffers = {.compare = compare_ranges};

static PinnedBuffer *holder_of(const void *memory) {
  return set_find(&buffers, &(Range){(char *)memory, 1});
}

// Memory is pinned by whole pages.
static int64_t footprint_of(const PinnedBuffer *buffer) {
  return round_up(buffer->range.bytes, 4 * KIB);
}

static bool enlist(const PinnedBuffer *buffer, Error *error) {
  mutex_lock(&lock);
  bool added = set_add(&buffers, buffer, error);
  mutex_unlock(&lock);
  return added;
}

static void destroy(PinnedBuffer *buffer) {
  if (buffer->range.first) buffer->ops->release_pinned(buffer->context, buffer->range.first);
  footprint_remove(&object_footprint, footprint_of(buffer));
  free(buffer);
}

void *pinned_allocate(Backend *backend, int64_t bytes, Error *error) {
  PinnedBuffer *buffer = allocate_zeroed(sizeof *buffer, error);
  if (!buffer) return NULL;
  *buffer = (PinnedBuffer){{backend->ops->allocate_pinned(backend, bytes, error), bytes},
                           backend->ops,
                           backend->context};
  footprint_add(&object_footprint, footprint_of(buffer));
  if (buffer->range.first && enlist(buffer, error))
    return memset(buffer->range.first, 0, (size_t)bytes);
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
                 (const char *)memory - buffer->range.first + bytes <= buffer->range.bytes;
  mutex_unlock(&lock);
  return covered;
}
