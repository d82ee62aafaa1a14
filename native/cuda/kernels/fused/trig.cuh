// Cosine and sine transforms of a line, with SciPy's factors of 2. They follow
// command/trig/makhoul.h, but reorder through shared memory. `weight` is sqrt(2) for the orthogonal
// norm, and else 1.
#pragma once

#include "cuda/kernels/fused/fourier.cuh"

using Values = Real[Signal::SLOTS];

// Even samples go first, and odd ones last in reverse.
__device__ __forceinline__ unsigned shuffled(unsigned j) {
  return j % 2 ? LENGTH - 1 - j / 2 : j / 2;
}

template <bool REVERSES>
__device__ __forceinline__ unsigned reversed_if(unsigned j) {
  return REVERSES ? LENGTH - 1 - j : j;
}

template <bool ALTERNATES>
__device__ __forceinline__ Real alternated_if(unsigned j, Real x) {
  return ALTERNATES && j % 2 ? -x : x;
}

// From samples in shared memory.
__device__ __forceinline__ void forward_shared(const Line &line, Complex (&bins)[Bins::SLOTS]) {
  Real samples[Samples::SLOTS];
  FOR_EACH_SLOT(slot, Samples) samples[slot] = line.scalar(Samples::at(line.t, slot));
  forward_real(line, samples, bins);
}

template <bool SINE>
__device__ __forceinline__ void transform_type_1(const Line &line, Values &x, Real weight) {
  line.share([&] {
    if (SINE && line.t == 0) line.scalar(0) = line.scalar(CORE) = 0;
    FOR_EACH_SLOT(slot, Signal) {
      const unsigned place = Signal::at(line.t, slot) + SINE;
      const bool is_end = place == 0 || place == CORE;
      line.scalar(place) = is_end ? x[slot] * weight : x[slot];
      if (!is_end) line.scalar(PERIOD - place) = SINE ? -x[slot] : x[slot];
    }
  });
  Complex bins[Bins::SLOTS];
  forward_shared(line, bins);
  line.share([&] {
    FOR_EACH_SLOT(slot, Bins)
    line.scalar(Bins::at(line.t, slot)) = SINE ? -bins[slot].y : bins[slot].x;
  });
  FOR_EACH_SLOT(slot, Signal) {
    const unsigned place = Signal::at(line.t, slot) + SINE;
    x[slot] = line.scalar(place) * (place == 0 || place == CORE ? 1 / weight : 1);
  }
}

template <bool SINE>
__device__ __forceinline__ void transform_type_2(const Line &line, Values &x, Real weight) {
  line.share([&] {
    FOR_EACH_SLOT(slot, Signal)
    line.scalar(shuffled(Signal::at(line.t, slot))) =
        alternated_if<SINE>(Signal::at(line.t, slot), x[slot]);
  });
  Complex bins[Bins::SLOTS];
  forward_shared(line, bins);
  line.share([&] {
    FOR_EACH_SLOT(slot, Bins) {
      const unsigned k = Bins::at(line.t, slot);
      const Complex turned = bins[slot] * __ldg(turns + k);
      line.scalar(k) = turned.x * (k == 0 ? 2 / weight : 2);
      if (k > 0 && 2 * k < LENGTH) line.scalar(LENGTH - k) = -2 * turned.y;
    }
  });
  FOR_EACH_SLOT(slot, Signal) x[slot] = line.scalar(reversed_if<SINE>(Signal::at(line.t, slot)));
}

template <bool SINE>
__device__ __forceinline__ void transform_type_3(const Line &line, Values &x, Real weight) {
  line.share([&] {
    FOR_EACH_SLOT(slot, Signal) line.scalar(reversed_if<SINE>(Signal::at(line.t, slot))) = x[slot];
  });
  Complex bins[Bins::SLOTS] = {};
  FOR_EACH_SLOT(slot, Bins) {
    const unsigned k = Bins::at(line.t, slot);
    const Complex pair = k == 0 ? Complex{line.scalar(0) * weight, 0}
                                : Complex{line.scalar(k), -line.scalar(LENGTH - k)};
    bins[slot] = pair * conjugate(__ldg(turns + k));
  }
  Real samples[Samples::SLOTS];
  inverse_real(line, bins, samples);
  line.share([&] {
    FOR_EACH_SLOT(slot, Samples) line.scalar(Samples::at(line.t, slot)) = samples[slot];
  });
  FOR_EACH_SLOT(slot, Signal)
  x[slot] = alternated_if<SINE>(Signal::at(line.t, slot),
                                line.scalar(shuffled(Signal::at(line.t, slot))));
}

// At an even length, sample 2m and its mirror image make one complex number, and so do the results.
template <bool SINE>
__device__ __forceinline__ void transform_type_4(const Line &line, Values &x, Real) {
  auto place = [](unsigned j) { return !HALVES ? shuffled(j) : j % 2 ? LENGTH - j : j; };
  line.share([&] {
    FOR_EACH_SLOT(slot, Signal)
    line.scalar(place(Signal::at(line.t, slot))) =
        alternated_if<SINE == HALVES>(Signal::at(line.t, slot), x[slot]);
  });
  Complex v[Core::SLOTS] = {};
  FOR_EACH_SLOT(slot, Core) {
    const unsigned m = Core::at(line.t, slot);
    v[slot] = (HALVES ? line.cell(m) : Complex{line.scalar(m), 0}) * __ldg(splits + m);
  }
  transform_core(line, v);
  line.share([&] {
    FOR_EACH_SLOT(slot, Core)
    line.cell(Core::at(line.t, slot)) =
        times(conjugate(v[slot] * __ldg(turns + Core::at(line.t, slot))), (Real)2);
  });
  FOR_EACH_SLOT(slot, Signal) {
    const unsigned k = reversed_if<SINE>(Signal::at(line.t, slot));
    x[slot] = line.scalar(HALVES ? place(k) : 2 * k);
  }
}
