#include "os/memory.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "os/system.h"
#include "os/thread.h"

#define PAGE (4 * KIB)
// A container's use is read each time that this much more has been asked for.
#define LOOK_BYTES (8 * MIB)
// Left to the JVM, which must go on to handle the exception.
#define RESERVE_BYTES (48 * MIB)

static Container container;
static int64_t machine_bytes;
static Once measured = NOT_YET_RUN;

static void measure(void) {
  machine_bytes = system_memory_bytes();
  container = container_find("");
}

int64_t memory_size(void) {
  run_once(&measured, measure);
  return min64(machine_bytes, container.limit);
}

void memory_set_container(Container given) {
  run_once(&measured, measure);
  container = given;
}

static void *obtain(int64_t bytes, bool aligned, Error *error) {
  void *memory = aligned ? system_allocate((size_t)bytes) : calloc(1, (size_t)bytes);
  if (!memory)
    error_set(error, STATUS_OUT_OF_MEMORY, "out of host memory: needed %" PRId64 " bytes", bytes);
  return memory;
}

// The kernel counts a page only once it is written.
static void *obtain_and_touch(int64_t bytes, bool aligned, Error *error) {
  char *memory = obtain(bytes, aligned, error);
  for (int64_t at = 0; memory && at < bytes; at += PAGE) ((volatile char *)memory)[at] = 0;
  return memory;
}

static void *allocate(int64_t bytes, bool aligned, Error *error) {
  static _Atomic int64_t since_look;
  static Mutex lock = MUTEX_UNLOCKED;
  if (memory_size() == machine_bytes) return obtain(bytes, aligned, error);
  if (atomic_fetch_add(&since_look, bytes) + bytes < LOOK_BYTES)
    return obtain_and_touch(bytes, aligned, error);
  mutex_lock(&lock);  // or two threads would count on the same room
  int64_t room = max64(container.limit - container_used_bytes(&container) - RESERVE_BYTES, 0);
  void *memory = NULL;
  if (bytes <= room) {
    memory = obtain_and_touch(bytes, aligned, error);
  } else {
    error_set(error, STATUS_OUT_OF_MEMORY,
              "out of host memory: needed %" PRId64 " bytes, with %" PRId64
              " left under the container's limit of %" PRId64,
              bytes, room, container.limit);
  }
  since_look = room < LOOK_BYTES ? LOOK_BYTES : 0;
  mutex_unlock(&lock);
  return memory;
}

void *allocate_zeroed(size_t bytes, Error *error) {
  return allocate((int64_t)bytes, false, error);
}

void *allocate_copy(const void *from, size_t bytes, Error *error) {
  void *copy = allocate_zeroed(bytes, error);
  return copy && bytes > 0 ? memcpy(copy, from, bytes) : copy;
}

void *arena_take(Arena *arena, size_t bytes, Error *error) {
  Arena *link = allocate_zeroed(sizeof *link + bytes, error);
  if (!link) return NULL;
  *link = *arena;
  arena->latest = link;
  return link + 1;
}

void arena_free(Arena *arena) {
  for (Arena *link; (link = arena->latest); free(link)) *arena = *link;
}

void *allocate_aligned(int64_t bytes, Error *error) {
  return allocate(bytes, true, error);
}

void free_aligned(void *memory) {
  system_free(memory);
}
