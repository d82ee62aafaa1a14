// An element's indices and its neighbours', with no branches, and in 32 bits with no divisions.
#pragma once

#include "base/boundary.h"
#include "cuda/kernels/formula_walk.h"

// As take_digit.
template <typename Index>
__device__ inline Index split_off(Index &rest, int64_t base, Divisor by_base) {
  Index whole = rest;
  rest = sizeof(Index) == 4 ? divided(whole, by_base) : whole / base;
  return whole - rest * (Index)base;
}

template <typename Index, int RANK>
struct Indices {
  Index of[RANK > 0 ? RANK : 1];
};

template <typename F, typename Index>
__device__ inline Indices<Index, F::RANK> indices_of(const F &f, Index element) {
  Indices<Index, F::RANK> indices;
  UNROLL for (int axis = F::RANK - 1; axis > 0; axis--) indices.of[axis] =
      split_off(element, f.a.dims[axis], f.walk.by_length[axis]);
  indices.of[0] = element;
  return indices;
}

// The index whose value stands OFFSET further on. With zeros it may be past the end, as unsigned.
template <Boundary BOUNDARY, int OFFSET, typename Index>
__device__ inline Index moved(Index index, Index length, Divisor by_period) {
  if constexpr (OFFSET == 0 || BOUNDARY == BOUNDARY_ZERO) {
    return index + OFFSET;
  } else if constexpr (BOUNDARY == BOUNDARY_EDGE ||
                       (BOUNDARY == BOUNDARY_SYMMETRIC && (OFFSET == 1 || OFFSET == -1))) {
    return OFFSET < 0 ? max(index, (Index)-OFFSET) + OFFSET : min(index + OFFSET, length - 1);
  } else if constexpr (OFFSET == -1) {
    return index > 0 ? index - 1 : BOUNDARY == BOUNDARY_WRAP ? length - 1 : length > 1;
  } else if constexpr (OFFSET == 1) {
    return index + 1 < length ? index + 1 : BOUNDARY == BOUNDARY_WRAP ? 0 : index - (length > 1);
  } else {
    const Index period = boundary_period(BOUNDARY, length);
    Index turns = OFFSET < 0 ? -(OFFSET + 1) : OFFSET;
    const Index rest = split_off(turns, period, by_period);
    index += OFFSET < 0 ? period - 1 - rest : rest;
    if (index >= period) index -= period;
    return BOUNDARY == BOUNDARY_WRAP || index < length
               ? index
               : period - index - (BOUNDARY == BOUNDARY_SYMMETRIC);
  }
}

// Where a load reads, built up an axis at a time.
template <typename Index, Boundary BOUNDARY>
struct Source {
  Index offset = 0;
  bool inside = true;

  template <int OFFSET>
  __device__ inline void add(Index index, Index length, Divisor by_period, Index stride) {
    index = moved<BOUNDARY, OFFSET>(index, length, by_period);
    if (BOUNDARY == BOUNDARY_ZERO && OFFSET != 0) inside &= (uint64_t)index < (uint64_t)length;
    offset += index * stride;
  }

  template <typename T>
  __device__ inline T read(const T *array) const {
    return inside ? __ldg(array + offset) : T{};
  }
};
