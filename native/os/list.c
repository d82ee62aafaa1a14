#include "os/list.h"

#include <stdlib.h>
#include <string.h>

#include "os/memory.h"

bool list_append(List *list, const void *item, size_t size, Error *error) {
  if (list->count == list->capacity) {
    int64_t capacity = 2 * list->count + 2;
    void *grown = allocate_zeroed((size_t)capacity * size, error);
    if (!grown) return false;
    if (list->count) memcpy(grown, list->items, (size_t)list->count * size);
    free(list->items);
    *list = (List){grown, list->count, capacity};
  }
  memcpy((char *)list->items + (size_t)list->count++ * size, item, size);
  return true;
}
