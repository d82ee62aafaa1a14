// A treap: a search tree in which no node has a higher rank than its parent. Ranks are as good as
// random, which keeps it shallow in any order of arrival.
#include "base/set.h"

#include <stdint.h>
#include <stdlib.h>

#include "base/random.h"

typedef struct SetNode {
  const void *item;
  struct SetNode *lower, *higher;
} SetNode;

int compare_addresses(const void *a, const void *b) {
  return COMPARE((uintptr_t)a, (uintptr_t)b);
}

int compare_ranges(const void *first, const void *second) {
  const Range *a = first;
  const Range *b = second;
  int64_t offset = (intptr_t)a->first - (intptr_t)b->first;
  return offset >= b->bytes ? 1 : -offset >= a->bytes ? -1 : 0;
}

// The address alone will not do: cleared nodes are freed by rank, and come back in that order.
static uint64_t rank_of(const SetNode *node) {
  return random_bits((uintptr_t)node->item, (uintptr_t)node);
}

// The link that holds the item's node, or the empty one where the search ended.
static SetNode **link_to(const Set *set, const void *item) {
  SetNode **link = (SetNode **)&set->root;
  for (int order; *link && (order = set->compare(item, (*link)->item)) != 0;)
    link = order < 0 ? &(*link)->lower : &(*link)->higher;
  return link;
}

void *set_find(const Set *set, const void *item) {
  const SetNode *node = *link_to(set, item);
  return node ? (void *)node->item : NULL;
}

bool set_add(Set *set, const void *item, Error *error) {
  if (*link_to(set, item)) return true;
  SetNode *added = calloc(1, sizeof *added);
  if (!added) return FAIL(error, STATUS_OUT_OF_MEMORY, "out of host memory");
  added->item = item;
  SetNode **link = &set->root;
  while (*link && rank_of(*link) > rank_of(added))
    link = set->compare(item, (*link)->item) < 0 ? &(*link)->lower : &(*link)->higher;
  // The nodes whose place it takes are dealt to its two sides.
  SetNode **lower = &added->lower;
  SetNode **higher = &added->higher;
  for (SetNode *node = *link; node;) {
    if (set->compare(item, node->item) > 0) {
      *lower = node;
      lower = &node->higher;
      node = *lower;
    } else {
      *higher = node;
      higher = &node->lower;
      node = *higher;
    }
  }
  *lower = *higher = NULL;
  *link = added;
  return true;
}

static void remove_at(SetNode **link) {
  SetNode *lower = (*link)->lower;
  SetNode *higher = (*link)->higher;
  free(*link);
  while (lower && higher) {
    if (rank_of(lower) > rank_of(higher)) {
      *link = lower;
      link = &lower->higher;
      lower = *link;
    } else {
      *link = higher;
      link = &higher->lower;
      higher = *link;
    }
  }
  *link = lower ? lower : higher;
}

void set_remove(Set *set, const void *item) {
  SetNode **link = link_to(set, item);
  if (*link) remove_at(link);
}

void set_clear(Set *set) {
  while (set->root) remove_at(&set->root);
}
