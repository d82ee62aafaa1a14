// A thread has few registers, so values are made late and stored early.
#include "runtime/compiler/schedule.h"

#include <string.h>

static void add_stores(Draft *draft) {
  for (int16_t word = 0; word < draft->fusion->word_count; word++) {
    const Slot *slot = &draft->slots[word];
    if (!slot->is_owed) continue;
    FusedNode store = {
        .op = OP_STORE, .word = word, .side = (uint8_t)draft_side(draft, slot->region.count)};
    draft_add(draft, store, slot->value.re, slot->value.im, NO_VALUE);
    draft->fusion->words[word].is_written = true;
  }
}

static void prune(Fusion *fusion) {
  bool needed[MAX_FUSED_NODES] = {false};
  for (int i = fusion->node_count - 1; i >= 0; i--) {
    const FusedNode *node = &fusion->nodes[i];
    needed[i] |= node->op == OP_STORE;
    FOR_EACH_ARGUMENT(k, node) needed[node->arguments[k]] |= needed[i];
  }
  int16_t places[MAX_FUSED_NODES];
  int16_t kept = 0;
  fusion->transform_count = 0;
  for (int i = 0; i < fusion->node_count; i++) {
    FusedNode node = fusion->nodes[i];
    if (!needed[i]) continue;
    FOR_EACH_ARGUMENT(k, &node) node.arguments[k] = places[node.arguments[k]];
    if (node.op == OP_LOAD) fusion->words[node.word].is_read = true;
    if (node.op == NODE_TRANSFORM) node.phase = (uint8_t)fusion->transform_count++;
    places[i] = kept;
    fusion->nodes[kept++] = node;
  }
  fusion->node_count = kept;
}

static bool has_fixed_phase(const FusedNode *node) {
  return node->op == OP_STORE || node->op == NODE_TRANSFORM || node->op == NODE_RESULT;
}

static uint8_t earliest_phase(const Fusion *fusion, const FusedNode *node) {
  uint8_t phase = 0;
  FOR_EACH_ARGUMENT(k, node)
  phase =
      (uint8_t)max64(phase, fusion->nodes[node->arguments[k]].phase + (node->op == NODE_RESULT));
  return phase;
}

static void place_early(Fusion *fusion) {
  FOR_EACH_NODE(node, fusion) {
    node->is_recomputed = !has_fixed_phase(node) && !node_loads_densely(node);
    FOR_EACH_ARGUMENT(k, node)
    node->is_recomputed &= fusion->nodes[node->arguments[k]].is_recomputed;
    if (node->op != NODE_TRANSFORM) node->phase = earliest_phase(fusion, node);
  }
}

// A load still comes before the store to the same array.
static void place_late(Fusion *fusion) {
  uint8_t needed_by[MAX_FUSED_NODES];
  uint8_t stored_in[MAX_FUSED_WORDS];
  memset(needed_by, UINT8_MAX, sizeof needed_by);
  memset(stored_in, UINT8_MAX, sizeof stored_in);
  for (int i = fusion->node_count - 1; i >= 0; i--) {
    FusedNode *node = &fusion->nodes[i];
    if (node->op == OP_STORE) stored_in[node->word] = node->phase;
    if (!has_fixed_phase(node) && !node->is_recomputed)
      node->phase = (uint8_t)min64(needed_by[i],
                                   node_loads_densely(node) ? stored_in[node->word] : UINT8_MAX);
    FOR_EACH_ARGUMENT(k, node)
    needed_by[node->arguments[k]] = (uint8_t)min64(needed_by[node->arguments[k]], node->phase);
  }
}

// A node that is the only user of a held value takes its place, so it need not wait.
static void free_registers(Fusion *fusion) {
  int16_t users[MAX_FUSED_NODES] = {0};
  FOR_EACH_NODE(node, fusion) {
    FOR_EACH_ARGUMENT(k, node) users[node->arguments[k]]++;
  }
  FOR_EACH_NODE(node, fusion) {
    FOR_EACH_ARGUMENT(k, node) {
      int argument = node->arguments[k];
      if (!has_fixed_phase(node) && users[argument] == 1 && !fusion->nodes[argument].is_recomputed)
        node->phase = earliest_phase(fusion, node);
    }
  }
}

void schedule_draft(Draft *draft) {
  add_stores(draft);
  prune(draft->fusion);
  place_early(draft->fusion);
  place_late(draft->fusion);
  free_registers(draft->fusion);
}
