// The complex transform of a line or a tile that a team holds in registers.
#pragma once

#include "cuda/kernels/fused/tables.cuh"

// How a pass's butterflies lie.
template <int PASS>
struct Pass {
  static constexpr bool SLOW = is_slow(PASS);
  static constexpr int RADIX = radix_of(PASS), DONE = done_before(PASS);
  static constexpr int OTHERS = !TILED ? 1 : SLOW ? COLUMNS : ROWS, GAP = SPAN / OTHERS / RADIX;
  using Butterflies = Layout<GAP * OTHERS>;
};

// For each pass and each of a thread's butterflies, the root's powers 1, 2, 4 and 8.
using Twiddles = Complex[PASSES][HELD / 2 + 1][4];

template <int FIRST, int END>
__device__ __forceinline__ void load_twiddles(const Line &line, Twiddles &twiddles) {
  if constexpr (FIRST < END) {
    using P = Pass<FIRST>;
    FOR_EACH_SLOT(m, P::Butterflies) {
      const unsigned j = P::Butterflies::at(line.t, m) / P::OTHERS;
      const Complex *table = roots + (P::SLOW ? 0 : ROWS) + (P::DONE == P::GAP ? j : j % P::DONE);
      UNROLL for (int bit = 0; P::DONE > 1 && 1 << bit < P::RADIX; bit++) twiddles[FIRST][m][bit] =
          __ldg(table + (P::DONE << bit));
    }
    load_twiddles<FIRST + 1, END>(line, twiddles);
  }
}

// The other powers are products of few of those.
template <int RADIX>
__device__ __forceinline__ void twiddle(Complex (&v)[RADIX], const Complex (&loaded)[4]) {
  Complex powers[RADIX];
  UNROLL for (int r = 1; r < RADIX; r++) {
    powers[r] = (r & (r - 1)) == 0 ? loaded[r / 2 - r / 8] : powers[r & (r - 1)] * powers[r & -r];
    v[r] = v[r] * powers[r];
  }
}

__device__ __forceinline__ void share_core(const Line &line, const Complex *v) {
  line.share([&] { FOR_EACH_SLOT(slot, Core) line.own_cell(slot) = v[slot]; });
}

// Stockham's order, on each axis. A pass along the slowest axis whose radix divides HELD needs no
// shared memory at either end of the transform. With SHARES the result is left there.
template <bool SHARES, int PASS = 0>
__device__ __forceinline__ void run_passes(const Line &line, Complex (&v)[HELD],
                                           Twiddles &twiddles) {
  using P = Pass<PASS>;
  constexpr bool SLOW = P::SLOW, LAST = PASS == PASSES - 1;
  constexpr int RADIX = P::RADIX, DONE = P::DONE, GROUP = DONE * RADIX, OTHERS = P::OTHERS,
                GAP = P::GAP;
  constexpr bool IN_REGISTERS = SLOW && HELD % RADIX == 0;
  constexpr bool WRITES_ADD = DONE % UNBROKEN == 0 || UNBROKEN % GROUP == 0 ||
                              (GROUP % UNBROKEN == 0 && UNBROKEN % DONE == 0);
  using Butterflies = typename P::Butterflies;
  load_twiddles<PASS, !LOADS_EARLY ? PASS + 1 : PASS == 0 ? PASSES : 0>(line, twiddles);
  auto in_tile = [&](int m, unsigned index, int constant) -> Complex & {
    const unsigned other = Butterflies::at(line.t, m) % OTHERS;
    return SLOW ? (&line.cell(index, other))[constant * ROW_PITCH]
                : (&line.cell(other, index))[constant];
  };
  if constexpr (PASS == 0 && !IN_REGISTERS) share_core(line, v);
  Complex w[Butterflies::SLOTS][RADIX] = {};
  FOR_EACH_SLOT(m, Butterflies) {
    const unsigned j = Butterflies::at(line.t, m) / OTHERS;
    UNROLL for (int r = 0; r < RADIX; r++) {
      if constexpr (IN_REGISTERS) {
        const int slot = m + r * Butterflies::SLOTS;
        w[m][r] = PASS == 0 ? v[slot] : line.own_cell(slot);
      } else {
        w[m][r] = TILED ? in_tile(m, j, r * GAP) : line.cell_after<GAP % UNBROKEN == 0>(j, r * GAP);
      }
    }
    if (DONE > 1) twiddle(w[m], twiddles[PASS][m]);
    butterfly(w[m]);
  }
  if constexpr (LAST && IN_REGISTERS && !SHARES) {
    UNROLL for (int slot = 0; slot < HELD; slot++) v[slot] =
        w[slot % Butterflies::SLOTS][slot / Butterflies::SLOTS];
  } else {
    line.share([&] {
      FOR_EACH_SLOT(m, Butterflies) {
        const unsigned j = Butterflies::at(line.t, m) / OTHERS, first = j / DONE * GROUP + j % DONE;
        UNROLL for (int r = 0; r < RADIX; r++)(
            TILED ? in_tile(m, first, r * DONE) : line.cell_after<WRITES_ADD>(first, r * DONE)) =
            w[m][r];
      }
    });
    if constexpr (!LAST) {
      run_passes<SHARES, PASS + 1>(line, v, twiddles);
    } else if constexpr (!SHARES) {
      UNROLL for (int slot = 0; slot < HELD; slot++) v[slot] = line.own_cell(slot);
    }
  }
}

template <bool SHARES = false, int SLOTS>
__device__ __forceinline__ void transform_core(const Line &line, Complex (&v)[SLOTS]) {
  Twiddles twiddles = {};
  if constexpr (SLOTS == HELD) {
    run_passes<SHARES>(line, v, twiddles);
  } else {
    Complex w[HELD] = {};
    FOR_EACH_SLOT(slot, Core) w[slot] = v[slot] * __ldg(chirps + Core::at(line.t, slot));
    run_passes<false>(line, w, twiddles);
    const Line back = line.afresh(), last = back.afresh();
    UNROLL for (int slot = 0; slot < HELD; slot++) w[slot] =
        swapped(w[slot] * __ldg(responses + Core::at(back.t, slot)));
    run_passes<false>(back, w, twiddles);
    FOR_EACH_SLOT(slot, Core) v[slot] = swapped(w[slot]) * __ldg(chirps + Core::at(last.t, slot));
    if constexpr (SHARES) share_core(line, v);
  }
}

// Bin k of a long line's first pass is multiplied by root k j, where j is its place in the second.
__device__ __forceinline__ void find_twists(const Line &line, Complex (&twists)[Core::SLOTS]) {
  const unsigned j = line.inner / (INNER / (PARTNER ? PARTNER : 1));
  auto root = [&](unsigned k) {
    return __ldg(coarse_roots + k * j / LENGTH) * __ldg(fine_roots + k * j % LENGTH);
  };
  Complex steps[Core::SLOTS];
  UNROLL for (int slot = 0; slot < Core::SLOTS; slot++) {
    if (slot && (slot & (slot - 1)) == 0) steps[slot] = root(slot * TEAM);
    twists[slot] = slot ? twists[slot & (slot - 1)] * steps[slot & -slot] : root(line.t);
  }
}

template <bool INVERSE, bool TWISTS = false>
__device__ __forceinline__ void transform_complex(const Line &line, Complex (&v)[Core::SLOTS]) {
  Complex twists[Core::SLOTS];
  if constexpr (TWISTS && LOADS_EARLY) find_twists(line, twists);
  FOR_EACH_SLOT(slot, Core) v[slot] = INVERSE ? swapped(v[slot]) : v[slot];
  transform_core(line, v);
  if constexpr (TWISTS && !LOADS_EARLY) find_twists(line, twists);
  FOR_EACH_SLOT(slot, Core) {
    if constexpr (TWISTS) v[slot] = v[slot] * twists[slot];
    v[slot] = INVERSE ? swapped(v[slot]) : v[slot];
  }
}
