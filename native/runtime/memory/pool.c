#include "runtime/memory/pool.h"

#include <inttypes.h>
#include <stdlib.h>

#include "os/memory.h"
#include "runtime/memory/footprint.h"

// Each costs the host memory, and the driver time.
#define MAX_IDLE_BLOCKS 4096
#define LEAST_STEP 512
#define STEPS_PER_DOUBLING 8
#define LARGE_CLASSES 16

// Near sizes share blocks, at a cost of at most an eighth or 2 MiB.
static int64_t size_step(int64_t bytes) {
  int64_t step = LEAST_STEP;
  while (step < 2 * MIB && step * 2 * STEPS_PER_DOUBLING <= bytes) step *= 2;
  return step;
}

static int64_t block_size(int64_t bytes) {
  int64_t step = size_step(bytes);
  return (max64(bytes, 1) + step - 1) & -step;
}

// Each size below 32 MiB has a class of its own. Larger blocks are too few to need that.
static int size_class(int64_t block_bytes) {
  int shift = __builtin_ctzll((uint64_t)size_step(block_bytes));
  int64_t number =
      (int64_t)(shift - __builtin_ctz(LEAST_STEP)) * STEPS_PER_DOUBLING + (block_bytes >> shift);
  return (int)min64(number, SIZE_CLASSES - LARGE_CLASSES + number % LARGE_CLASSES);
}

static void destroy_block(Pool *pool, Block *block) {
  pool->backend->ops->release(pool->backend, block->memory);
  footprint_remove(&device_footprint, block->bytes);
  free(block);
}

static void remove_idle(Pool *pool, Block *block) {
  TAILQ_REMOVE(&pool->idle, block, link);
  LIST_REMOVE(block, link_in_class);
  pool->idle_bytes -= block->bytes;
  pool->idle_blocks--;
}

static Block *create_block(Pool *pool, int64_t bytes, Error *error) {
  Backend *backend = pool->backend;
  // Linux grants more than it has and kills the process later, so count for ourselves.
  int64_t room = pool_room(pool);
  if (bytes > room) {
    error_set(error, STATUS_OUT_OF_MEMORY,
              "out of memory on %s: needed %" PRId64 " bytes, with %" PRId64 " of %" PRId64
              " in use",
              backend->name, bytes, pool->used_bytes, pool->max_bytes);
    return NULL;
  }
  pool_trim(pool, room - bytes);
  Block *block = allocate_zeroed(sizeof *block, error);
  if (!block) return NULL;
  block->bytes = bytes;
  block->memory = backend->ops->allocate(backend, bytes, error);
  if (!block->memory) {
    free(block);
    return NULL;
  }
  pool->allocations++;
  footprint_add(&device_footprint, bytes);
  return block;
}

void pool_init(Pool *pool, Backend *backend, int64_t max_idle_bytes) {
  *pool = (Pool){.backend = backend,
                 .max_bytes = backend ? backend->memory_bytes : 0,
                 .max_idle_bytes = max_idle_bytes};
  TAILQ_INIT(&pool->used);
  TAILQ_INIT(&pool->idle);
}

void pool_destroy(Pool *pool) {
  pool_trim(pool, 0);
  for (Block *block = TAILQ_FIRST(&pool->used), *next; block; block = next) {
    next = TAILQ_NEXT(block, link);
    destroy_block(pool, block);
  }
  TAILQ_INIT(&pool->used);
  pool->used_bytes = 0;
}

Block *pool_take(Pool *pool, int64_t bytes, Error *error) {
  bytes = block_size(bytes);
  Block *block = LIST_FIRST(&pool->idle_by_class[size_class(bytes)]);
  while (block && block->bytes != bytes) block = LIST_NEXT(block, link_in_class);
  if (block) {
    remove_idle(pool, block);
  } else {
    block = create_block(pool, bytes, error);
    if (!block) return NULL;
  }
  TAILQ_INSERT_HEAD(&pool->used, block, link);
  block->in_recording = false;
  pool->used_bytes += bytes;
  return block;
}

void pool_give(Pool *pool, Block *block) {
  TAILQ_REMOVE(&pool->used, block, link);
  pool->used_bytes -= block->bytes;
  if (block->bytes > pool->max_idle_bytes) {
    destroy_block(pool, block);
    return;
  }
  TAILQ_INSERT_HEAD(&pool->idle, block, link);
  int number = size_class(block->bytes);
  LIST_INSERT_HEAD(&pool->idle_by_class[number], block, link_in_class);
  pool->idle_bytes += block->bytes;
  pool->idle_blocks++;
  pool_trim(pool, min64(pool->max_idle_bytes, pool_room(pool)));
}

void pool_give_all(Pool *pool, Block *first) {
  for (Block *block = first, *next; block; block = next) {
    next = block->next_of_owner;
    pool_give(pool, block);
  }
}

void pool_trim(Pool *pool, int64_t keep_bytes) {
  Block *oldest = TAILQ_LAST(&pool->idle, BlockList);
  while (oldest && (pool->idle_bytes > keep_bytes || pool->idle_blocks > MAX_IDLE_BLOCKS)) {
    Block *newer = TAILQ_PREV(oldest, BlockList, link);
    remove_idle(pool, oldest);
    destroy_block(pool, oldest);
    oldest = newer;
  }
}
