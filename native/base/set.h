// A set of items that it does not own, with look-ups in logarithmic time.
#pragma once

#include "base/error.h"
#include "base/numbers.h"

typedef struct {
  int (*compare)(const void *a, const void *b);
  struct SetNode *root;
} Set;

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

int compare_addresses(const void *a, const void *b);

typedef struct {
  char *first;
  int64_t bytes;
} Range;

// For items that start with a Range. Those that overlap count as equal.
int compare_ranges(const void *first, const void *second);

// The member that equals `item`, or NULL.
void *set_find(const Set *set, const void *item);
bool set_add(Set *set, const void *item, Error *error);
void set_remove(Set *set, const void *item);
void set_clear(Set *set);
