#include "base/fast_size.h"

int64_t next_fast_size(int64_t n) {
  int64_t best = 2 * n;
  for (int64_t sevens = 1; sevens < best; sevens *= 7) {
    for (int64_t fives = sevens; fives < best; fives *= 5) {
      for (int64_t threes = fives; threes < best; threes *= 3) {
        int64_t size = threes;
        while (size < n) size *= 2;
        best = min64(best, size);
      }
    }
  }
  return best;
}

int64_t next_fast_real_size(int64_t n) {
  return n == 1 ? 1 : 2 * next_fast_size(divide_up(n, 2));
}

bool is_smooth(int64_t n, int largest) {
  n >>= __builtin_ctzll((uint64_t)n);
  for (int factor = 3; factor <= largest && n > 1; factor += 2) {
    while (n % factor == 0) n /= factor;
  }
  return n == 1;
}
