#include "guarded_memory.h"

#include <string.h>

#include "os/memory.h"

#define POISON 0xFF
// A larger block is left open, or the tests would need twice the memory.
#define MAX_GUARDED_BYTES (16 * MIB)
#define HEADER_BYTES 64

// It lies before the block's addresses, and the contents lie behind them.
typedef struct {
  Range range;
  char *contents;
} Header;

static const Header *header_of(const GuardedMemory *memory, const void *address) {
  return set_find(&memory->blocks, &(Range){(char *)address, 1});
}

void guarded_init(GuardedMemory *memory) {
  memory->blocks = (Set){.compare = compare_ranges};
}

void *guarded_allocate(GuardedMemory *memory, int64_t bytes, Error *error) {
  int64_t hidden_bytes = bytes <= MAX_GUARDED_BYTES ? bytes : 0;
  Header *header = allocate_aligned(HEADER_BYTES + bytes + hidden_bytes, error);
  if (!header) return NULL;
  char *first = (char *)header + HEADER_BYTES;
  *header = (Header){{first, bytes}, first + hidden_bytes};
  memset(first, POISON, 2 * (size_t)hidden_bytes);
  if (set_add(&memory->blocks, header, error)) return first;
  free_aligned(header);
  return NULL;
}

void guarded_free(GuardedMemory *memory, void *address) {
  void *header = (char *)address - HEADER_BYTES;
  set_remove(&memory->blocks, header);
  free_aligned(header);
}

char *guarded_contents(const GuardedMemory *memory, const void *address) {
  const Header *header = header_of(memory, address);
  return header ? header->contents + ((const char *)address - header->range.first)
                : (char *)address;
}

bool guarded_check(const GuardedMemory *memory, const Accesses *accesses, Error *error) {
  for (const Access *at = accesses->items; at < accesses->items + accesses->count; at++) {
    const Header *header = header_of(memory, at->first);
    if (header && at->first - header->range.first + at->bytes > header->range.bytes)
      return FAIL(error, STATUS_DEVICE_FAILED, "a command runs past the end of a block");
  }
  return true;
}

void guarded_reveal(const GuardedMemory *memory, const Accesses *accesses) {
  for (const Access *at = accesses->items; at < accesses->items + accesses->count; at++) {
    const char *contents = guarded_contents(memory, at->first);
    if (at->kind == ACCESS_READ && contents != at->first)
      memcpy((char *)at->first, contents, (size_t)at->bytes);
  }
}

void guarded_conceal(const GuardedMemory *memory, const Accesses *accesses) {
  const Access *end = accesses->items + accesses->count;
  for (const Access *at = accesses->items; at < end; at++) {
    char *contents = guarded_contents(memory, at->first);
    if (at->kind == ACCESS_WRITE && contents != at->first)
      memcpy(contents, at->first, (size_t)at->bytes);
    if (at->kind == ACCESS_SCRATCH) memset(contents, POISON, (size_t)at->bytes);
  }
  for (const Access *at = accesses->items; at < end; at++) {
    if (guarded_contents(memory, at->first) != at->first)
      memset((char *)at->first, POISON, (size_t)at->bytes);
  }
}
