#include "core/pinned.h"

#include <stdlib.h>
#include <string.h>

#include "core/call.h"

typedef struct PinnedBuffer {
  const BackendOps *ops;
  int ordinal;
  char *memory;
  int64_t bytes;
  LIST_ENTRY(PinnedBuffer) link;
} PinnedBuffer;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, PinnedBuffer) buffers = LIST_HEAD_INITIALIZER(buffers);

static PinnedBuffer *find(const void *memory, int64_t bytes) {
  PinnedBuffer *buffer;
  LIST_FOREACH(buffer, &buffers, link) {
    int64_t offset = (intptr_t)memory - (intptr_t)buffer->memory;
    if (offset >= 0 && offset + bytes <= buffer->bytes) return buffer;
  }
  return NULL;
}

void *pinned_allocate(Device *device, int64_t bytes, Error *error) {
  Call call;
  if (!call_begin(&call, device, UNRECORDED, error)) return NULL;
  Backend *backend = call.backend;
  PinnedBuffer made = {.ops = backend->ops, .ordinal = backend->ordinal, .bytes = bytes};
  PinnedBuffer *buffer = allocate_zeroed(sizeof *buffer, error);
  if (buffer) made.memory = backend->ops->allocate_pinned(backend, bytes, error);
  call_end(&call);
  if (!made.memory) {
    free(buffer);
    return NULL;
  }
  memset(made.memory, 0, (size_t)bytes);
  *buffer = made;
  pthread_mutex_lock(&lock);
  LIST_INSERT_HEAD(&buffers, buffer, link);
  pthread_mutex_unlock(&lock);
  return made.memory;
}

void pinned_release(void *memory) {
  pthread_mutex_lock(&lock);
  PinnedBuffer *buffer = find(memory, 1);
  if (buffer) LIST_REMOVE(buffer, link);
  pthread_mutex_unlock(&lock);
  if (!buffer) return;
  buffer->ops->release_pinned(buffer->ordinal, buffer->memory);
  free(buffer);
}

bool pinned_covers(const Backend *backend, const void *memory, int64_t bytes) {
  if (!memory) return false;
  pthread_mutex_lock(&lock);
  const PinnedBuffer *buffer = find(memory, bytes);
  bool covered = buffer && buffer->ops == backend->ops;
  pthread_mutex_unlock(&lock);
  return covered;
}
