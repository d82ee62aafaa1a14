// Real transforms of a line or a tile, by way of a complex one.
#pragma once

#include "cuda/kernels/fused/passes.cuh"

// Of the real transform within the family's. An even one goes through a complex transform of half
// its length.
constexpr int PERIOD = FAMILY == FAMILY_COSINE_1 || FAMILY == FAMILY_SINE_1 ? 2 * CORE : LENGTH;
constexpr bool HALVES = PERIOD == 2 * COLUMNS;
// Then each thread has the bins that have the numbers of its complex elements.
constexpr bool KEEPS_BINS = !TILED && !CHIRPS;
using Samples = Layout<ROWS * PERIOD, HALVES>;
using Bins = Layout<ROWS *(PERIOD / 2 + 1)>;

__device__ __forceinline__ unsigned mirrored_row(unsigned row) {
  return GOES_DOWN && row > 0 ? ROWS - row : row;
}

// Of a line: CORE less the index of the slot's element.
__device__ __forceinline__ Complex mirror_cell(const Line &line, int slot) {
  return line.cell_after<TEAM % UNBROKEN == 0>(TEAM - line.t, (HELD - 1 - slot) * TEAM);
}

__device__ __forceinline__ Complex untangled(Complex own, Complex mirror, unsigned k) {
  mirror = conjugate(mirror);
  return times(own + mirror + times_minus_i(minus(own, mirror)) * __ldg(splits + k), (Real)0.5);
}

__device__ __forceinline__ void forward_real(const Line &line, const Real (&x)[Samples::SLOTS],
                                             Complex (&bins)[Bins::SLOTS]) {
  Complex v[Core::SLOTS] = {};
  FOR_EACH_SLOT(slot, Core)
  v[slot] = HALVES ? Complex{x[2 * slot % Samples::SLOTS], x[(2 * slot + 1) % Samples::SLOTS]}
                   : Complex{x[slot], 0};
  transform_core<HALVES && !KEEPS_BINS>(line, v);
  if constexpr (!HALVES) {
    UNROLL for (int slot = 0; slot < Bins::SLOTS; slot++) bins[slot] = v[slot];
  } else if constexpr (KEEPS_BINS) {
    share_core(line, v);
    FOR_EACH_SLOT(slot, Core) {
      const unsigned k = Core::at(line.t, slot);
      bins[slot] = untangled(v[slot], k == 0 ? v[slot] : mirror_cell(line, slot), k);
    }
    bins[Bins::SLOTS - 1] = {v[0].x - v[0].y, 0};
  } else {
    FOR_EACH_SLOT(slot, Bins) {
      const unsigned row = Bins::at(line.t, slot) / (COLUMNS + 1);
      const unsigned k = Bins::at(line.t, slot) % (COLUMNS + 1);
      bins[slot] = untangled(line.cell(row, k == COLUMNS ? 0 : k),
                             line.cell(mirrored_row(row), k == 0 ? 0 : COLUMNS - k), k);
    }
  }
  if (line.t == 0) bins[0].y = 0;
}

// As in NumPy, the first and the Nyquist bin count as real once the columns are transformed.
__device__ __forceinline__ Complex edge_bin(const Line &line, unsigned row, unsigned k) {
  const Complex own = line.cell(row, k);
  if constexpr (!GOES_DOWN) return {own.x, 0};
  const Complex mirror = line.cell(mirrored_row(row), k);
  return {own.x / 2 + mirror.x / 2, own.y / 2 - mirror.y / 2};
}

__device__ __forceinline__ void inverse_real(const Line &line, Complex (&bins)[Bins::SLOTS],
                                             Real (&x)[Samples::SLOTS]) {
  constexpr unsigned EACH_ROW = PERIOD / 2 + 1;
  if (line.t == 0) bins[0].y = 0;
  if constexpr (HALVES && KEEPS_BINS) bins[Bins::SLOTS - 1].y = 0;
  line.share([&] {
    FOR_EACH_SLOT(slot, Bins) {
      const unsigned bin = Bins::at(line.t, slot);
      (TILED ? line.cell(bin / EACH_ROW, bin % EACH_ROW) : line.own_cell(slot)) = bins[slot];
    }
  });
  Complex v[Core::SLOTS] = {};
  FOR_EACH_SLOT(slot, Core) {
    const unsigned row = TILED ? Core::at(line.t, slot) / COLUMNS : 0;
    const unsigned k = Core::at(line.t, slot) - row * COLUMNS;
    if constexpr (HALVES) {
      Complex own = KEEPS_BINS ? bins[slot] : line.own_cell(slot);
      Complex mirror =
          KEEPS_BINS ? mirror_cell(line, slot) : line.cell(mirrored_row(row), COLUMNS - k);
      if (!KEEPS_BINS && k == 0) {
        own = edge_bin(line, row, 0);
        mirror = edge_bin(line, mirrored_row(row), COLUMNS);
      }
      mirror = conjugate(mirror);
      v[slot] =
          minus(own + mirror, times_minus_i(minus(own, mirror)) * conjugate(__ldg(splits + k)));
    } else {
      v[slot] = line.cell(2 * k > CORE ? CORE - k : k);
      if (2 * k > CORE) v[slot] = conjugate(v[slot]);
    }
  }
  transform_complex<true>(line, v);
  UNROLL for (int slot = 0; slot < Samples::SLOTS; slot++) x[slot] = !HALVES
                                                                         ? v[slot % Core::SLOTS].x
                                                                     : slot % 2 ? v[slot / 2].y
                                                                                : v[slot / 2].x;
}
