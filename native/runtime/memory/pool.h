// Keeps freed device memory for reuse. A block may come back while queued work still uses it,
// because its next user is behind that work on the same queue. The queue's lock guards the pool.
#pragma once

#include "command/backend.h"
#include "os/linked_lists.h"

#define SIZE_CLASSES 128

typedef struct Block {
  char *memory;
  int64_t bytes;
  TAILQ_ENTRY(Block) link;
  LIST_ENTRY(Block) link_in_class;
  bool in_recording;
  struct Block *next_of_owner;  // for the taker's own list
} Block;

typedef TAILQ_HEAD(BlockList, Block) BlockList;

typedef struct {
  Backend *backend;
  BlockList used;
  BlockList idle;  // most recently returned first
  LIST_HEAD(, Block) idle_by_class[SIZE_CLASSES];
  int64_t used_bytes, idle_bytes, idle_blocks;
  int64_t max_bytes, max_idle_bytes;
  int64_t allocations;
} Pool;

void pool_init(Pool *pool, Backend *backend, int64_t max_idle_bytes);
// Frees every block, those in use too.
void pool_destroy(Pool *pool);

Block *pool_take(Pool *pool, int64_t bytes, Error *error);
void pool_give(Pool *pool, Block *block);
// Follows next_of_owner.
void pool_give_all(Pool *pool, Block *first);
// Frees the longest idle blocks until at most `keep_bytes` are idle.
void pool_trim(Pool *pool, int64_t keep_bytes);

// The bytes that can still be taken.
static inline int64_t pool_room(const Pool *pool) {
  return max64(pool->max_bytes - pool->used_bytes, 0);
}
