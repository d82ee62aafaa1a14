// The roots of unity that a fused kernel's transforms need, and the kernel that fills them in.
#pragma once

#include "cuda/kernels/fused/line.cuh"

// A length with a large prime factor goes as a longer convolution with a chirp (Bluestein).
constexpr bool CHIRPS = SPAN > CORE;

// Whether a pass goes along the slowest axis.
constexpr bool is_slow(int pass) {
  return (DOWNWARD >> pass) & 1;
}

// The product of the earlier radices on its axis.
constexpr int done_before(int pass) {
  int done = 1;
  for (int earlier = 0; earlier < pass; earlier++)
    done *= is_slow(earlier) == is_slow(pass) ? radix_of(earlier) : 1;
  return done;
}

// A pass has power r of its root j at roots[r * done + j], and along a tile's rows ROWS further on.
// `splits` untangle a real transform, and `turns` are for trig.cuh.
__device__ Complex roots[SPAN], splits[COLUMNS + 1], turns[COLUMNS + 1];
__device__ Complex chirps[CHIRPS ? CORE : 1], responses[CHIRPS ? SPAN : 1];
// Root m of a long line is coarse_roots[m / LENGTH] * fine_roots[m % LENGTH].
__device__ Complex coarse_roots[PARTNER + 1], fine_roots[PARTNER ? LENGTH : 1];

// exp(-i pi numerator / denominator)
__device__ inline double2 turn(double numerator, double denominator) {
  double sine, cosine;
  sincospi(numerator / denominator, &sine, &cosine);
  return {cosine, -sine};
}

__device__ inline double2 chirp(unsigned k) {
  return turn(k * k % (2 * CORE), CORE);
}

// Bin m of the chirp's conjugate, with the inverse's scale. The sum is compensated.
__device__ inline double2 response(unsigned m) {
  double2 sum = {0.5, 0}, lost = {0, 0};
  for (unsigned k = 1; k < CORE; k++) {
    const double2 term = minus(times(conjugate(chirp(k)), turn(2 * (k * m % SPAN), SPAN).x), lost);
    const double2 next = sum + term;
    lost = minus(minus(next, sum), term);
    sum = next;
  }
  return times(sum, 2.0 / SPAN);
}

// It has a thread for each entry of the longest table.
extern "C" __global__ void prepare() {
  const int k = blockIdx.x * blockDim.x + threadIdx.x;
  auto set = [&](Complex *table, double2 value) { put(table[k], value.x, value.y); };
  for (int pass = 0; pass < PASSES; pass++) {
    const int done = done_before(pass), own = k - (is_slow(pass) ? 0 : ROWS);
    if (own >= done && own < done * radix_of(pass))
      set(roots, turn(2 * (own / done) * (own % done), done * radix_of(pass)));
  }
  if (FAMILY == FAMILY_TRIG_4 && k <= COLUMNS) {
    set(splits, turn(LENGTH % 2 ? k : k + 0.25, LENGTH));
    set(turns, turn(LENGTH % 2 ? k / 2.0 + 0.25 : k, LENGTH));
  } else if (FAMILY != FAMILY_COMPLEX && k <= COLUMNS) {
    set(splits, turn(k, COLUMNS));
    set(turns, turn(k, 2 * LENGTH));
  }
  if (CHIRPS && k < CORE) set(chirps, chirp(k));
  if (CHIRPS && k < SPAN) set(responses, response(k));
  if (k < PARTNER) set(coarse_roots, turn(2 * k, PARTNER));
  if (PARTNER && k < LENGTH) set(fine_roots, turn(2 * k, LENGTH * PARTNER));
}
