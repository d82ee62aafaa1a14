#include "base/set.h"

#include "harness.h"

enum { ITEMS = 1 << 16 };

static char items[ITEMS];
static int64_t comparisons;

static int compare_and_count(const void *a, const void *b) {
  comparisons++;
  return compare_addresses(a, b);
}

static void agrees_with_a_table(void) {
  static bool is_member[ITEMS];
  Set set = {.compare = compare_addresses};
  uint64_t state = 1;
  for (int step = 0; step < 200000; step++) {
    state = state * 6364136223846793005U + 1;
    int i = (int)(state >> 52);
    CHECK(set_find(&set, &items[i]) == (is_member[i] ? &items[i] : NULL), "step %d", step);
    is_member[i] = state >> 40 & 1;
    if (is_member[i]) {
      set_add(&set, &items[i], &(Error){0});
    } else {
      set_remove(&set, &items[i]);
    }
  }
  set_clear(&set);
}

static void stays_shallow_for_rising_items(void) {
  Set set = {.compare = compare_and_count};
  for (int i = 0; i < ITEMS; i++) set_add(&set, &items[i], &(Error){0});
  comparisons = 0;
  for (int i = 0; i < ITEMS; i++) CHECK(set_find(&set, &items[i]), "item %d", i);
  // A random tree takes 2 ln(ITEMS), or 22.
  CHECK(comparisons / ITEMS < 32, "%d for each", (int)(comparisons / ITEMS));
  set_clear(&set);
}

int main(void) {
  agrees_with_a_table();
  stays_shallow_for_rising_items();
  return finish_tests();
}
