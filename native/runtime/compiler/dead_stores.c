#include "runtime/compiler/dead_stores.h"

// This bounds the compiler's time.
#define STEPS_AHEAD 256

typedef struct {
  Slot *slots[MAX_FUSED_WORDS];
  int count;
} Undecided;

static void meet(Undecided *undecided, const char *first, int64_t bytes, bool overwrites) {
  for (int i = undecided->count - 1; i >= 0; i--) {
    Slot *slot = undecided->slots[i];
    if (overwrites ? !region_lies_in(&slot->region, first, bytes)
                   : !region_meets(&slot->region, first, bytes))
      continue;
    slot->is_owed = !overwrites;
    undecided->slots[i] = undecided->slots[--undecided->count];
  }
}

static void meet_step(Undecided *undecided, const Listing *listing, const Step *step) {
  if (step->kind != STEP_PLAIN) {
    Regions regions;
    step_regions(step, &regions);
    for (const Region *region = regions.items; region < regions.items + regions.count; region++)
      meet(undecided, region->first, region_bytes(region), region->is_written);
    return;
  }
  const Unit *unit = listed_unit(listing, step->unit);
  for (int i = 0; i < unit->end_command - unit->first_command; i++) {
    Accesses accesses;
    command_accesses(step->command + i, &accesses);
    for (const Access *access = accesses.items; access < accesses.items + accesses.count; access++)
      meet(undecided, access->first, access->bytes, false);
  }
}

void drop_dead_stores(Draft *draft, const Listing *listing, int64_t next, int64_t horizon) {
  Undecided undecided = {.count = 0};
  for (Slot *slot = draft->slots; slot < draft->slots + draft->fusion->word_count; slot++) {
    if (slot->is_owed) undecided.slots[undecided.count++] = slot;
  }
  for (int64_t end = min64(horizon, next + STEPS_AHEAD); next < end && undecided.count > 0; next++)
    meet_step(&undecided, listing, listed_step(listing, next));
  for (const Block *block = listing->tape->scratch; block && next == horizon && undecided.count > 0;
       block = block->next_of_owner)
    meet(&undecided, block->memory, block->bytes, true);
}
