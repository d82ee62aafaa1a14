// The CPU's % gives fmod's result, with the sign of a zero, at every vector width.
#include <math.h>
#include <stdlib.h>

#include "cpu/kernels/kernels.h"
#include "formula/syntax.h"
#include "harness.h"

#define MOST 37

static void check_remainders(DType dtype, const double *dividends, const double *divisors,
                             int count) {
  void *x = test_allocate(count * dtype_bytes(dtype));
  void *y = test_allocate(count * dtype_bytes(dtype));
  void *out = test_allocate(count * dtype_bytes(dtype));
  for (int i = 0; i < count; i++) {
    element_store(x, dtype, i, (Element){dividends[i], 0});
    element_store(y, dtype, i, (Element){divisors[i], 0});
  }
  for (int bytes = 16; bytes <= 64; bytes *= 2) {
    cpu_kernels_limit_width(bytes);
    cpu_kernels(dtype)->operate(OP_REMAINDER, out, (const void *[]){x, y, y}, count);
    for (int i = 0; i < count; i++) {
      double a = element_load(x, dtype, i).re;
      double b = element_load(y, dtype, i).re;
      double got = element_load(out, dtype, i).re;
      double expected = fmod(a, b);
      CHECK(isnan(expected) ? isnan(got) : got == expected && !signbit(got) == !signbit(expected),
            "%s, %d-byte vectors: %a %% %a gave %a", dtype_name(dtype), bytes, a, b, got);
    }
  }
  free(x);
  free(y);
  free(out);
}

static double whole_number(uint64_t *seed, int most_bits) {
  double fraction =
      next_random(seed) + ldexp(next_random(seed), -24) + ldexp(next_random(seed), -48);
  return trunc(ldexp(fraction, (int)(fabs(next_random(seed)) * (most_bits + 1))));
}

// Half of the dividends lie beside a multiple of half the divisor, where a rounded quotient errs.
static void check_whole_numbers(DType dtype, int most_bits) {
  uint64_t seed = 1;
  for (int round = 0; round < 3000; round++) {
    double x[MOST];
    double y[MOST];
    int count = 1 + round % MOST;
    for (int i = 0; i < count; i++) {
      x[i] = whole_number(&seed, most_bits);
      do y[i] = whole_number(&seed, most_bits);
      while (y[i] == 0);
      if (round % 2) x[i] = trunc(x[i] - fmod(x[i], y[i] / 2)) + i % 3 - 1;
    }
    check_remainders(dtype, x, y, count);
  }
}

// Each pair stands among whole numbers, at a place of its own.
static void check_edges(DType dtype) {
  static const double edges[] = {0,
                                 0.1,
                                 0.5,
                                 1,
                                 1.5,
                                 3,
                                 7,
                                 0x1p23 - 1,
                                 0x1p23 - 0.5,
                                 0x1p23,
                                 0x1p24 - 1,
                                 0x1p52 - 1,
                                 0x1p52 - 0.5,
                                 0x1p52,
                                 0x1p53 - 1,
                                 1e30,
                                 1e-30,
                                 INFINITY,
                                 NAN};
  for (size_t pair = 0; pair < 4 * COUNT_OF(edges) * COUNT_OF(edges); pair++) {
    double x[MOST];
    double y[MOST];
    for (int i = 0; i < MOST; i++) {
      x[i] = i;
      y[i] = 5;
    }
    x[pair % MOST] = edges[pair / 4 % COUNT_OF(edges)] * (pair & 1 ? -1 : 1);
    y[pair % MOST] = edges[pair / 4 / COUNT_OF(edges)] * (pair & 2 ? -1 : 1);
    check_remainders(dtype, x, y, MOST);
  }
}

int main(void) {
  for (int beyond = 0; beyond <= 3; beyond += 3) {
    check_whole_numbers(FLOAT32, 23 + beyond);
    check_whole_numbers(FLOAT64, 52 + beyond);
  }
  check_edges(FLOAT32);
  check_edges(FLOAT64);
  return finish_tests();
}
