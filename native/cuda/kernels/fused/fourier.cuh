// Complex and real transforms of a line that a team holds in registers.
#pragma once

#include "cuda/kernels/fused/line.cuh"

// Of the real transform within the family's. An even one goes through a complex transform of half
// its length.
constexpr int PERIOD = FAMILY == FAMILY_COSINE_1 || FAMILY == FAMILY_SINE_1 ? 2 * CORE : LENGTH;
constexpr bool HALVES = PERIOD == 2 * CORE;
using Samples = Layout<PERIOD, HALVES>;
using Bins = Layout<PERIOD / 2 + 1>;

// The kernel `prepare` fills them. `splits` untangle a real transform, and `turns` are for
// trig.cuh.
__device__ Complex roots[CORE], splits[CORE + 1], turns[CORE + 1];

// exp(-i pi numerator / denominator)
__device__ inline Complex turn(double numerator, double denominator) {
  double sine, cosine;
  sincospi(numerator / denominator, &sine, &cosine);
  return {(Real)cosine, (Real)-sine};
}

extern "C" __global__ void prepare() {
  for (int k = threadIdx.x; k <= CORE; k += blockDim.x) {
    if (k < CORE) roots[k] = turn(2 * k, CORE);
    if constexpr (FAMILY == FAMILY_TRIG_4) {
      splits[k] = turn(HALVES ? k + 0.25 : k, LENGTH);
      turns[k] = turn(HALVES ? k : k / 2.0 + 0.25, LENGTH);
    } else {
      splits[k] = turn(k, CORE);
      turns[k] = turn(k, 2 * LENGTH);
    }
  }
}

// Powers of two come from the table, and the others are products of few of those.
template <int RADIX>
__device__ __forceinline__ void twiddle(Complex (&v)[RADIX], unsigned step) {
  Complex powers[RADIX];
  UNROLL for (int r = 1; r < RADIX; r++) {
    powers[r] = (r & (r - 1)) == 0 ? __ldg(roots + r * step) : powers[r & (r - 1)] * powers[r & -r];
    v[r] = v[r] * powers[r];
  }
}

// Stockham's order. A pass whose radix divides HELD needs no shared memory at either end of the
// transform.
template <int PASS = 0, int DONE = 1>
__device__ __forceinline__ void transform_core(const Line &line, Complex (&v)[HELD]) {
  constexpr int RADIX = radix_of(PASS), GAP = CORE / RADIX;
  constexpr bool LAST = PASS == PASSES - 1;
  using Butterflies = Layout<GAP>;
  Complex w[Butterflies::SLOTS][RADIX];
  FOR_EACH_SLOT(m, Butterflies) {
    const unsigned j = Butterflies::at(line.t, m);
    UNROLL for (int r = 0; r < RADIX; r++) w[m][r] =
        PASS == 0 ? v[(m + r * Butterflies::SLOTS) % HELD] : line.cell(j + r * GAP);
    if (PASS > 0) twiddle(w[m], (LAST ? j : j % DONE) * (GAP / DONE));
    butterfly(w[m]);
  }
  if constexpr (LAST && HELD % RADIX == 0) {
    UNROLL for (int slot = 0; slot < HELD; slot++) v[slot] =
        w[slot % Butterflies::SLOTS][slot / Butterflies::SLOTS];
  } else {
    line.share([&] {
      FOR_EACH_SLOT(m, Butterflies) {
        const unsigned j = Butterflies::at(line.t, m);
        UNROLL for (int r = 0; r < RADIX; r++)
            line.cell(j / DONE * DONE * RADIX + j % DONE + r * DONE) = w[m][r];
      }
    });
    if constexpr (LAST) {
      FOR_EACH_SLOT(slot, Core) v[slot] = line.cell(Core::at(line.t, slot));
    } else {
      transform_core<PASS + 1, DONE * RADIX>(line, v);
    }
  }
}

template <bool INVERSE>
__device__ __forceinline__ void transform_complex(const Line &line, Complex (&v)[HELD]) {
  FOR_EACH_SLOT(slot, Core) v[slot] = INVERSE ? swapped(v[slot]) : v[slot];
  transform_core(line, v);
  FOR_EACH_SLOT(slot, Core) v[slot] = INVERSE ? swapped(v[slot]) : v[slot];
}

__device__ __forceinline__ void forward_real(const Line &line, const Real (&x)[Samples::SLOTS],
                                             Complex (&bins)[Bins::SLOTS]) {
  Complex v[HELD];
  FOR_EACH_SLOT(slot, Core)
  v[slot] = HALVES ? Complex{x[2 * slot % Samples::SLOTS], x[(2 * slot + 1) % Samples::SLOTS]}
                   : Complex{x[slot], 0};
  transform_core(line, v);
  if constexpr (HALVES) {
    line.share([&] { FOR_EACH_SLOT(slot, Core) line.cell(Core::at(line.t, slot)) = v[slot]; });
    FOR_EACH_SLOT(slot, Core) {
      const unsigned k = Core::at(line.t, slot);
      const Complex mirror = conjugate(line.cell(k == 0 ? 0 : CORE - k));
      bins[slot] = times(
          v[slot] + mirror + times_minus_i(minus(v[slot], mirror)) * __ldg(splits + k), (Real)0.5);
    }
    bins[HELD] = {v[0].x - v[0].y, 0};
  } else {
    UNROLL for (int slot = 0; slot < Bins::SLOTS; slot++) bins[slot] = v[slot];
  }
  if (line.t == 0) bins[0].y = 0;
}

// As in NumPy, the first and the Nyquist bin count as real.
__device__ __forceinline__ void inverse_real(const Line &line, Complex (&bins)[Bins::SLOTS],
                                             Real (&x)[Samples::SLOTS]) {
  if (line.t == 0) bins[0].y = 0;
  if constexpr (HALVES) bins[HELD].y = 0;
  line.share([&] { FOR_EACH_SLOT(slot, Bins) line.cell(Bins::at(line.t, slot)) = bins[slot]; });
  Complex v[HELD];
  FOR_EACH_SLOT(slot, Core) {
    const unsigned k = Core::at(line.t, slot);
    if constexpr (HALVES) {
      const Complex mirror = conjugate(line.cell(CORE - k));
      v[slot] = minus(bins[slot] + mirror,
                      times_minus_i(minus(bins[slot], mirror)) * conjugate(__ldg(splits + k)));
    } else {
      v[slot] = line.cell(2 * k > CORE ? CORE - k : k);
      if (2 * k > CORE) v[slot] = conjugate(v[slot]);
    }
  }
  transform_complex<true>(line, v);
  UNROLL for (int slot = 0; slot < Samples::SLOTS; slot++) x[slot] = !HALVES    ? v[slot % HELD].x
                                                                     : slot % 2 ? v[slot / 2].y
                                                                                : v[slot / 2].x;
}
