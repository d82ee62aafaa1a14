#include "os/set.h"

#include <search.h>
#include <stdint.h>

int compare_addresses(const void *a, const void *b) {
  return COMPARE((uintptr_t)a, (uintptr_t)b);
}

int compare_ranges(const void *first, const void *second) {
  const Range *a = first;
  const Range *b = second;
  int64_t offset = (intptr_t)a->first - (intptr_t)b->first;
  return offset >= b->bytes ? 1 : -offset >= a->bytes ? -1 : 0;
}

void *set_find(const Set *set, const void *item) {
  void **node = tfind(item, &set->root, set->compare);
  return node ? *node : NULL;
}

bool set_add(Set *set, const void *item, Error *error) {
  return tsearch(item, &set->root, set->compare) ||
         FAIL(error, STATUS_OUT_OF_MEMORY, "out of host memory");
}

void set_remove(Set *set, const void *item) {
  tdelete(item, &set->root, set->compare);
}

void set_clear(Set *set) {
  while (set->root) set_remove(set, *(void **)set->root);
}
