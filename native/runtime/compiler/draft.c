#include "runtime/compiler/draft.h"

#include <string.h>

#include "runtime/compiler/passes.h"

// A pass's loads, transform, results, scale and casts.
#define PASS_NODES 12
#define PASS_WORDS 3

void draft_start(Draft *draft, const Step *first) {
  memset(draft->fusion, 0, sizeof *draft->fusion);
  draft->fusion->lines = first->lines;
}

static Side side_for(const Lines *lines, int64_t size) {
  if (size == side_size(lines, SIDE_SIGNAL)) return SIDE_SIGNAL;
  return lines->family == FAMILY_REAL && size == side_size(lines, SIDE_SPECTRUM) ? SIDE_SPECTRUM
                                                                                 : SIDE_UNIFORM;
}

Side draft_side(const Draft *draft, int64_t size) {
  return side_for(&draft->fusion->lines, size);
}

static bool shapes_agree(const Lines *own, const Lines *added) {
  if (added->family == FAMILY_NONE) return side_for(own, added->length) != SIDE_UNIFORM;
  return own->family == FAMILY_NONE ? side_for(added, own->length) != SIDE_UNIFORM
                                    : lines_are_same(own, added);
}

static bool has_room(const Fusion *fusion, const Step *step) {
  bool passes = step->kind == STEP_PASS;
  int nodes = passes ? PASS_NODES : pointwise_nodes(step->command);
  int words = passes ? PASS_WORDS : pointwise_words(step->command);
  return fusion->node_count + nodes + MAX_FUSED_WORDS <= MAX_FUSED_NODES &&
         fusion->word_count + words <= MAX_FUSED_WORDS &&
         fusion->transform_count + passes <= MAX_FUSED_TRANSFORMS;
}

bool draft_admits(const Draft *draft, const Step *step) {
  const Lines *lines = &draft->fusion->lines;
  if (step->kind == STEP_PLAIN || !shapes_agree(lines, &step->lines) ||
      !has_room(draft->fusion, step))
    return false;
  Regions regions;
  step_regions(step, &regions);
  bool shares = false;
  for (const Region *added = regions.items; added < regions.items + regions.count; added++) {
    for (const Slot *slot = draft->slots; slot < draft->slots + draft->fusion->word_count; slot++) {
      bool same = regions_are_same(added, &slot->region) && added->is_dense;
      shares |= same;
      // Another thread might then have the same bytes.
      if (!same && (added->is_written || slot->region.is_written) &&
          regions_overlap(added, &slot->region))
        return false;
    }
  }
  // Pointwise work is slower in columns, so there it must at least save a trip to memory.
  bool mixes = (lines->family == FAMILY_NONE) != (step->lines.family == FAMILY_NONE);
  return shares || !mixes || max64(lines->inner, step->lines.inner) == 1;
}

int16_t draft_add(Draft *draft, FusedNode node, int a, int b, int c) {
  Fusion *fusion = draft->fusion;
  memcpy(node.arguments, (int16_t[]){(int16_t)a, (int16_t)b, (int16_t)c}, sizeof node.arguments);
  FOR_EACH_ARGUMENT(k, &node) {
    if (node.side == SIDE_UNIFORM) node.side = fusion->nodes[node.arguments[k]].side;
  }
  fusion->nodes[fusion->node_count] = node;
  return fusion->node_count++;
}

static int16_t add_word(Draft *draft, Region region, FusedArgument argument) {
  int16_t word = draft->fusion->word_count++;
  draft->arguments[word] = argument;
  draft->slots[word] = (Slot){region, {NO_VALUE, NO_VALUE}, false};
  draft->fusion->words[word] =
      (FusedWord){.count = (int32_t)region_room(&region),
                  .tiled_columns = region.tiled_columns,
                  .dtype = (uint8_t)region.dtype,
                  .is_aligned_as_complex =
                      (intptr_t)region.first % dtype_bytes(dtype_complex(region.dtype)) == 0};
  return word;
}

int16_t draft_scalar(Draft *draft, double value) {
  FusedNode node = {.op = NODE_SCALAR,
                    .precision = FLOAT64,
                    .word = add_word(draft, (Region){0}, (FusedArgument){.value = value})};
  return draft_add(draft, node, NO_VALUE, NO_VALUE, NO_VALUE);
}

static int16_t word_of(Draft *draft, Region region) {
  for (int16_t word = 0; word < draft->fusion->word_count; word++) {
    if (regions_are_same(&region, &draft->slots[word].region)) return word;
  }
  return add_word(draft, region, (FusedArgument){region.first});
}

Pair draft_load(Draft *draft, Region region, int offset) {
  int16_t word = word_of(draft, region);
  Pair *held = &draft->slots[word].value;
  if (region.is_dense && held->re != NO_VALUE) return *held;
  FusedNode node = {
      .op = OP_LOAD,
      .word = word,
      .precision = (uint8_t)dtype_real(region.dtype),
      .side = (uint8_t)(region.is_dense ? draft_side(draft, region.count) : SIDE_UNIFORM)};
  if (region.is_dense) offset = NO_VALUE;
  held->re = draft_add(draft, node, offset, NO_VALUE, NO_VALUE);
  node.part = 1;
  if (dtype_is_complex(region.dtype)) held->im = draft_add(draft, node, offset, NO_VALUE, NO_VALUE);
  return *held;
}

static int16_t rounded(Draft *draft, int16_t value, DType precision) {
  if (value == NO_VALUE || draft->fusion->nodes[value].precision == precision) return value;
  return draft_add(draft, (FusedNode){.op = NODE_CAST, .precision = (uint8_t)precision}, value,
                   NO_VALUE, NO_VALUE);
}

void draft_store(Draft *draft, Region region, Pair value) {
  Slot *slot = &draft->slots[word_of(draft, region)];
  slot->value.re = rounded(draft, value.re, dtype_real(region.dtype));
  slot->value.im = rounded(draft, (int16_t)(dtype_is_complex(region.dtype) ? value.im : NO_VALUE),
                           dtype_real(region.dtype));
  slot->is_owed = slot->region.is_written = true;
}

void draft_discard(Draft *draft, Region region) {
  draft->slots[word_of(draft, region)].is_owed = false;
}
