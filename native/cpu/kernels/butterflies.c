// Transforms a buffer of points in place, leaving the bins in the order of Radices.place.
#include "cpu/kernels/vector.h"

// Blocks up to this size stay in the first-level cache through all their stages.
#define CACHED_POINTS (16 * KIB / (int64_t)sizeof(Point))

// a - i b and a + i b.
INLINE Point minus_i_times(Point a, Point b) {
  return (Point){a.re + b.im, a.im - b.re};
}

INLINE Point plus_i_times(Point a, Point b) {
  return (Point){a.re - b.im, a.im + b.re};
}

typedef struct {
  Point *first;
  int64_t stride;
  const Real *twiddles;  // NULL where all are 1
} Legs;

INLINE Point get(Legs legs, int leg) {
  return legs.first[leg * legs.stride];
}

INLINE void put(Legs legs, int leg, Point value) {
  if (leg > 0 && legs.twiddles) value = times_scalar(value, legs.twiddles + 2 * (int64_t)(leg - 1));
  legs.first[leg * legs.stride] = value;
}

// Writes the four bins of a, b, c, d to legs first, first + step, ...
INLINE void put_four(Legs legs, int first, int step, Point a, Point b, Point c, Point d) {
  Point even_sum = add(a, c);
  Point even_difference = subtract(a, c);
  Point odd_sum = add(b, d);
  Point odd_difference = subtract(b, d);
  put(legs, first, add(even_sum, odd_sum));
  put(legs, first + 2 * step, subtract(even_sum, odd_sum));
  put(legs, first + step, minus_i_times(even_difference, odd_difference));
  put(legs, first + 3 * step, plus_i_times(even_difference, odd_difference));
}

INLINE void butterfly_8(Legs legs) {
  const Real root_half = (Real)0.70710678118654752440;
  Point sums[4];
  Point differences[4];
  UNROLL for (int leg = 0; leg < 4; leg++) {
    sums[leg] = add(get(legs, leg), get(legs, leg + 4));
    differences[leg] = subtract(get(legs, leg), get(legs, leg + 4));
  }
  put_four(legs, 0, 2, sums[0], sums[1], sums[2], sums[3]);
  Point b = differences[1];
  Point c = differences[2];
  Point d = differences[3];
  put_four(legs, 1, 2, differences[0],
           (Point){(b.re + b.im) * root_half, (b.im - b.re) * root_half}, (Point){c.im, -c.re},
           (Point){(d.im - d.re) * root_half, (d.re + d.im) * -root_half});
}

// Legs p and radix - p share cosines and sines, which halves the multiplications.
INLINE void butterfly_odd(Legs legs, int radix, const Real *roots, Point *sums,
                          Point *differences) {
  int half = radix / 2;
  Point zero = get(legs, 0);
  Point total = zero;
  _Pragma("GCC unroll 3") for (int p = 1; p <= half; p++) {
    sums[p - 1] = add(get(legs, p), get(legs, radix - p));
    differences[p - 1] = subtract(get(legs, p), get(legs, radix - p));
    total = add(total, sums[p - 1]);
  }
  put(legs, 0, total);
  _Pragma("GCC unroll 3") for (int q = 1; q <= half; q++) {
    int64_t root = q;
    Point even = {zero.re + sums[0].re * roots[2 * root], zero.im + sums[0].im * roots[2 * root]};
    Point odd = {differences[0].re * roots[2 * root + 1], differences[0].im * roots[2 * root + 1]};
    _Pragma("GCC unroll 3") for (int p = 1; p < half; p++) {
      root += root + q < radix ? q : q - radix;
      even.re += sums[p].re * roots[2 * root];
      even.im += sums[p].im * roots[2 * root];
      odd.re += differences[p].re * roots[2 * root + 1];
      odd.im += differences[p].im * roots[2 * root + 1];
    }
    put(legs, q, plus_i_times(even, odd));
    put(legs, radix - q, minus_i_times(even, odd));
  }
}

INLINE void butterfly(Legs legs, int radix, const Real *roots) {
  if (radix == 8) {
    butterfly_8(legs);
  } else if (radix == 4) {
    put_four(legs, 0, 1, get(legs, 0), get(legs, 1), get(legs, 2), get(legs, 3));
  } else if (radix == 2) {
    Point difference = subtract(get(legs, 0), get(legs, 1));
    put(legs, 0, add(get(legs, 0), get(legs, 1)));
    put(legs, 1, difference);
  } else if (radix >= 3 && radix <= 7) {
    Point sums[3];  // small enough to live in registers
    Point differences[3];
    butterfly_odd(legs, radix, roots, sums, differences);
  } else if (radix > 8) {
    Point sums[MAX_RADIX / 2];
    Point differences[MAX_RADIX / 2];
    butterfly_odd(legs, radix, roots, sums, differences);
  }
}

INLINE void run_radix(const Stage *stage, int radix, Point *points, int64_t count) {
  int64_t stride = stage->stride;
  const Real *twiddles = stage->twiddles;
  const Real *roots = stage->roots;
  for (Point *block = points; block < points + count; block += radix * stride) {
    butterfly((Legs){block, stride, NULL}, radix, roots);
    for (int64_t j = 1; j < stride; j++) {
      const Real *factors = twiddles + 2 * j * (radix - 1);
      if (!factors) __builtin_unreachable();
      butterfly((Legs){block + j, stride, factors}, radix, roots);
    }
  }
}

// Each constant radix gets its own unrolled code.
static void run_stage(const Stage *stage, Point *points, int64_t count) {
  switch (stage->radix) {
    case 2:
      run_radix(stage, 2, points, count);
      break;
    case 3:
      run_radix(stage, 3, points, count);
      break;
    case 4:
      run_radix(stage, 4, points, count);
      break;
    case 5:
      run_radix(stage, 5, points, count);
      break;
    case 7:
      run_radix(stage, 7, points, count);
      break;
    case 8:
      run_radix(stage, 8, points, count);
      break;
    default:
      if (stage->radix > 8) run_radix(stage, stage->radix, points, count);
  }
}

static void run_stages(const Stage *stage, const Stage *end, Point *points, int64_t count) {
  if (count <= CACHED_POINTS) {
    for (; stage < end; stage++) run_stage(stage, points, count);
    return;
  }
  run_stage(stage, points, count);
  for (int64_t at = 0; at < count; at += stage->stride) {
    run_stages(stage + 1, end, points + at, stage->stride);
  }
}

void VARIANT(transform_points)(const Radices *radices, Point *points) {
  run_stages(radices->stages, radices->stages + radices->stage_count, points, radices->length);
}
