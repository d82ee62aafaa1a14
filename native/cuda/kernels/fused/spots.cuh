// Where a thread's elements lie in memory. Nearly all of this is worked out by the compiler.
#pragma once

#include "base/boundary.h"
#include "cuda/kernels/fused/line.cuh"
#include "cuda/kernels/fused/tiles.h"

// An offset, which means nothing unless it is inside.
struct Spot {
  unsigned offset;
  bool inside;
  unsigned constant = 0;  // is added to it, and costs no instructions

  template <unsigned FIRST, unsigned DIVISOR, unsigned BASE>
  __device__ __forceinline__ unsigned digit() const {
    return (FIRST + offset + constant) / DIVISOR % BASE;
  }

  // Adds an IndexAxis.
  template <int BOUNDARY, int COUNT, int OWN, int SHIFT, unsigned STEP>
  __device__ __forceinline__ Spot along(unsigned index) const {
    constexpr bool STAYS = SHIFT == 0 && COUNT <= OWN;
    constexpr unsigned PERIOD = BOUNDARY == BOUNDARY_WRAP        ? OWN
                                : BOUNDARY == BOUNDARY_SYMMETRIC ? 2U * OWN
                                : OWN > 1                        ? 2U * OWN - 2
                                                                 : 1;
    index += SHIFT;
    if constexpr (!STAYS && BOUNDARY == BOUNDARY_EDGE) {
      index = min(max((int)index, 0), OWN - 1);
    } else if constexpr (!STAYS && BOUNDARY != BOUNDARY_ZERO) {
      index = COUNT > PERIOD ? index % PERIOD : index < PERIOD ? index : index - PERIOD;
      if (BOUNDARY != BOUNDARY_WRAP && index >= OWN)
        index = PERIOD - index - (BOUNDARY == BOUNDARY_SYMMETRIC);
    }
    return {offset + index * STEP, inside && (STAYS || BOUNDARY != BOUNDARY_ZERO || index < OWN)};
  }

  template <typename T>
  __device__ __forceinline__ T &in(T *array) const {
    return (array + offset)[constant];
  }

  template <typename T>
  __device__ __forceinline__ T read(const T *array) const {
    return inside ? in(array) : T{};
  }
};

// The side of the squares in which data lies between a long line's two passes.
constexpr unsigned square_side(unsigned length) {
  constexpr unsigned MOST = 4;
  return INNER > PARTNER * 2 ? 1 : (length & -length) < MOST ? length & -length : MOST;
}

// One of the kernel's own elements.
template <typename Side>
struct Own : Spot {
  static constexpr unsigned SLAB = Side::ELEMENTS * INNER;
  unsigned outer, index, inner;

  __device__ __forceinline__ Own(const Line &line, int slot)
      : outer(line.outer), index(Side::at(line.t, slot)), inner(line.inner) {
    offset = (outer * Side::ELEMENTS + Side::at(line.t, 0)) * INNER + inner;
    constant = Side::at(0, slot) * INNER;
    inside = true;
  }

  // Mostly it is one of the line's own three indices, or part of one.
  template <unsigned FIRST, unsigned DIVISOR, unsigned BASE>
  __device__ __forceinline__ unsigned digit() const {
    if constexpr (INNER % (DIVISOR * BASE) == 0) return inner / DIVISOR % BASE;
    if constexpr (DIVISOR % INNER == 0 && DIVISOR * BASE == SLAB) return index / (DIVISOR / INNER);
    if constexpr (DIVISOR % INNER == 0 && SLAB % (DIVISOR * BASE) == 0)
      return index / (DIVISOR / INNER) % BASE;
    if constexpr (DIVISOR % SLAB == 0) return (FIRST / SLAB + outer) / (DIVISOR / SLAB) % BASE;
    if constexpr (DIVISOR * BASE >= FIRST + OUTER * SLAB)
      return (FIRST + offset + constant) / DIVISOR;
    return Spot::digit<FIRST, DIVISOR, BASE>();
  }

  // Keeps to an IndexRange.
  template <unsigned DIVISOR, unsigned BASE, unsigned FIRST, unsigned COUNT>
  __device__ __forceinline__ Own within() const {
    Own own = *this;
    own.inside &= digit<0, DIVISOR, BASE>() - FIRST < COUNT;
    return own;
  }

  template <int DTYPE, unsigned ROW>
  __device__ __forceinline__ Spot tiled() const {
    constexpr bool ADDS =
        TEAM % (INNER > 1 ? TILE_ROWS : TILE_ROW_BYTES / 4) == 0 && Side::EACH == 1;
    const unsigned part = ADDS ? constant / INNER : 0, rest = index - part;
    const DType dtype = (DType)DTYPE;
    if constexpr (INNER == 1)
      return {tiled_place(dtype, ROW, outer, rest), inside, tiled_place(dtype, ROW, 0, part)};
    return {tiled_place(dtype, ROW, outer * Side::ELEMENTS + rest, inner), inside,
            tiled_place(dtype, ROW, part, 0)};
  }

  // Each of a long line's passes goes along one factor, while neighbouring threads go along the
  // other. In small squares both meet whole sectors.
  template <bool IS_SECOND, unsigned OTHER>
  __device__ __forceinline__ Spot between_factors() const {
    constexpr unsigned EACH = INNER / OTHER, SECOND = IS_SECOND ? LENGTH : OTHER;
    constexpr unsigned DOWN = square_side(LENGTH * OTHER / SECOND), ACROSS = square_side(SECOND);
    auto place = [](unsigned along, unsigned other) {
      const unsigned row = IS_SECOND ? other : along, column = IS_SECOND ? along : other;
      const unsigned square = row / DOWN * (SECOND / ACROSS) + column / ACROSS;
      return ((square * DOWN + row % DOWN) * ACROSS + column % ACROSS) * EACH;
    };
    const unsigned part = TEAM % (IS_SECOND ? ACROSS : DOWN) == 0 ? constant / INNER : 0;
    return {outer * SLAB + place(index - part, inner / EACH) + inner % EACH, true, place(part, 0)};
  }
};

template <typename T>
__device__ __forceinline__ T &shared_item(const Line &line, unsigned index) {
  if constexpr (sizeof(T) == sizeof(Real)) {
    return line.scalar(index);
  } else {
    return TILED ? line.cells[index] : line.cell(index);
  }
}

// A thread shows its elements to the others of its line, and reads theirs.
template <typename Side, typename T>
__device__ __forceinline__ void share_all(const Line &line, const T *own) {
  line.share([&] {
    FOR_EACH_SLOT(slot, Side) shared_item<T>(line, Side::at(line.t, slot)) = own[slot];
  });
}

template <typename Side, typename T>
__device__ __forceinline__ T shared_at(const Line &line, Spot spot, const T *) {
  const unsigned index = (spot.offset - line.inner) / INNER - line.outer * Side::ELEMENTS;
  return spot.inside ? shared_item<T>(line, index) : T{};
}
