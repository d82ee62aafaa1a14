// Host memory. Linux grants more than a container may use and then kills the process, so there
// these functions refuse what would not fit.
#pragma once

#include "base/error.h"
#include "os/container.h"

// All give NULL with the error set. These two are for free().
void *allocate_zeroed(size_t bytes, Error *error);
void *allocate_copy(const void *from, size_t bytes, Error *error);
// Aligned for any vector, and on huge pages if large.
void *allocate_aligned(int64_t bytes, Error *error);
void free_aligned(void *memory);

// Zeroed pieces that are freed together.
typedef struct Arena {
  _Alignas(16) struct Arena *latest;
} Arena;
void *arena_take(Arena *arena, size_t bytes, Error *error);
void arena_free(Arena *arena);

// The machine's memory, or the container's limit if that is less.
int64_t memory_size(void);
// For tests, while no other thread allocates.
void memory_set_container(Container container);
