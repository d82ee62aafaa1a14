// Copies from global to shared memory that go on while their threads compute, where the GPU can.
#pragma once

#include <cuda_pipeline_primitives.h>

#include "cuda/kernels/geometry.h"

// By default, the most that one copy moves.
template <typename Real, int COUNT = 16 / sizeof(Real)>
struct alignas(COUNT * sizeof(Real)) Packet {
  static constexpr int SIZE = COUNT;
  Real items[COUNT];
};

// AHEAD also brings the rest of its 256 bytes into the L2 cache.
template <bool AHEAD, typename Item>
__device__ __forceinline__ void start_copy(Item *to, const Item *from) {
#if __CUDA_ARCH__ >= 800
  const unsigned address = (unsigned)__cvta_generic_to_shared(to);
  if constexpr (AHEAD && sizeof(Item) == 16) {
    asm volatile("cp.async.cg.shared.global.L2::256B [%0], [%1], 16;" ::"r"(address), "l"(from)
                 : "memory");
  } else if constexpr (AHEAD) {
    asm volatile("cp.async.ca.shared.global.L2::256B [%0], [%1], %2;" ::"r"(address), "l"(from),
                 "n"(sizeof(Item))
                 : "memory");
  }
  if (AHEAD) return;
#endif
  __pipeline_memcpy_async(to, from, sizeof(Item));
}

// A part of a matrix, which is zero beyond `rows` and `columns`. THREADS threads copy ROWS x
// COLUMNS of it. Where its rows are aligned for packets, `columns` cuts none.
template <typename Real, int ROWS, int COLUMNS, int THREADS, bool AHEAD = false>
struct Window {
  const Real *corner;
  int64_t pitch;
  int rows, columns;

  template <int EACH, bool IS_FULL, typename Place>
  __device__ __forceinline__ void start_rows(Place place) const {
    using Item = Packet<Real, EACH>;
    constexpr int ACROSS = COLUMNS / EACH, DOWN = THREADS / ACROSS;
    const int column = threadIdx.x % ACROSS * EACH, first = threadIdx.x % THREADS / ACROSS;
    const int own_rows = column < columns ? rows - first : 0;
    const Real *from = corner + first * pitch + column;
    _Pragma("unroll 8") for (int row = 0; row < ROWS; row += DOWN, from += DOWN * pitch) {
      Item *to = (Item *)place(first + row, column);
      if (IS_FULL || row < own_rows) {
        start_copy<AHEAD>(to, (const Item *)from);
      } else {
        *to = {};
      }
    }
  }

  // To `place(row, column)`.
  template <typename Place>
  __device__ __forceinline__ void start_copies(Place place) const {
    constexpr int PACK = Packet<Real>::SIZE;
    const bool has_packets = ((uint64_t)corner | pitch * sizeof(Real)) % 16 == 0;
    const bool is_full = rows >= ROWS && columns >= COLUMNS;
    if (has_packets) {
      is_full ? start_rows<PACK, true>(place) : start_rows<PACK, false>(place);
    } else {
      is_full ? start_rows<1, true>(place) : start_rows<1, false>(place);
    }
  }
};
