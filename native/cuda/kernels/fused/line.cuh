// A thread's share of a line in a fused kernel. Generated source first defines these constants:
//
//   Real, Complex, FAMILY, OUTER, LENGTH, INNER   the kernel's Lines
//   CORE, HELD                the complex transform's length, and a thread's elements of it
//   WIDTH, PITCH, PAD_SHIFT   a block's lines, and how they lie in shared memory
//   PASSES, radix_of(pass)
//
// Thread t holds elements t, t + TEAM, ... of a line in its slots, so pointwise work stays in
// registers.
#pragma once

#include "command/fusion/lines.h"
#include "cuda/kernels/butterfly.cuh"
#include "cuda/kernels/fused/tiles.h"
#include "cuda/kernels/operations.cuh"
#include "cuda/kernels/overlap.cuh"

constexpr int TEAM = (CORE + HELD - 1) / HELD;
constexpr int LINES = OUTER * INNER;
constexpr bool FLAT = FAMILY == FAMILY_NONE;

// With PAIRED, a thread holds both reals of a complex element.
template <int COUNT, bool PAIRED = false>
struct Layout {
  static constexpr int ELEMENTS = COUNT, SLOTS = (COUNT + TEAM - 1) / TEAM;

  static __device__ __forceinline__ unsigned at(unsigned t, int slot) {
    return PAIRED ? 2 * (t + slot / 2 * TEAM) + slot % 2 : t + slot * TEAM;
  }

  static __device__ __forceinline__ bool has(unsigned t, int slot) {
    return (slot + 1) * TEAM <= COUNT || at(t, slot) < COUNT;
  }
};

using Place = unsigned;

// Every thread works out a single element for itself.
struct Single {
  static constexpr int SLOTS = 1;

  static __device__ __forceinline__ bool has(unsigned t, int slot) {
    return true;
  }
};

// To a block's first thread it says whether all other blocks have come here, and so have read what
// they need.
__device__ __forceinline__ bool is_last_block() {
  static __device__ unsigned arrivals;
  __syncthreads();
  return gridDim.x == 1 ||
         (threadIdx.x == 0 && atomicInc(&arrivals, gridDim.x - 1) == gridDim.x - 1);
}

using Core = Layout<CORE>;
using Signal = Layout<LENGTH, FAMILY == FAMILY_REAL && LENGTH % 2 == 0>;
using Spectrum = Layout<LENGTH / 2 + 1>;

#define FOR_EACH_SLOT(slot, Side) \
  UNROLL for (int slot = 0; slot < Side::SLOTS; slot++) if (Side::has(line.t, slot))

struct Line {
  unsigned t, outer, inner;
  bool exists;  // else it repeats the last line, and stores nothing
  Complex *cells;

  // `zero` is one that the compiler cannot foresee. Else it would keep the roots, indices and
  // multipliers that phases and replays share, and run out of registers.
  __device__ __forceinline__ Line(bool backwards, unsigned zero) {
    extern __shared__ double2 memory[];
    const unsigned thread = threadIdx.x + zero;
    __builtin_assume(thread < (FLAT ? WIDTH : WIDTH * TEAM));
    const unsigned block = backwards ? gridDim.x - 1 - blockIdx.x : blockIdx.x;
    const unsigned own = FLAT ? 0 : INNER > 1 ? thread % WIDTH : thread / TEAM;
    const unsigned number = FLAT ? 0 : block * WIDTH + own;
    t = FLAT ? block * WIDTH + thread : INNER > 1 ? thread / WIDTH : thread % TEAM;
    exists = FLAT ? TEAM % WIDTH == 0 || t < TEAM : LINES % WIDTH == 0 || number < LINES;
    if (FLAT && !exists) t = 0;
    outer = (exists ? number : LINES - 1) / INNER;
    inner = (exists ? number : LINES - 1) % INNER;
    cells = (Complex *)memory + (INNER > 1 ? own : own * PITCH);
  }

  template <typename Side>
  __device__ __forceinline__ unsigned element(int slot) const {
    return (outer * Side::ELEMENTS + Side::at(t, slot)) * INNER + inner;
  }

  template <typename Side, int DTYPE, unsigned COLUMNS>
  __device__ __forceinline__ unsigned tiled(int slot) const {
    const unsigned along = Side::at(t, slot);
    return tiled_place((DType)DTYPE, COLUMNS, INNER > 1 ? outer * Side::ELEMENTS + along : outer,
                       INNER > 1 ? inner : along);
  }

  // (FIRST + element) / DIVISOR % BASE. Mostly it is one of the line's own three indices, or part
  // of one.
  template <typename Side, unsigned FIRST, unsigned DIVISOR, unsigned BASE>
  __device__ __forceinline__ unsigned digit(int slot) const {
    constexpr unsigned SLAB = Side::ELEMENTS * INNER;
    if constexpr (INNER % (DIVISOR * BASE) == 0) return inner / DIVISOR % BASE;
    if constexpr (DIVISOR == INNER && BASE == Side::ELEMENTS) return Side::at(t, slot);
    if constexpr (DIVISOR % SLAB == 0) return (FIRST / SLAB + outer) / (DIVISOR / SLAB) % BASE;
    return (FIRST + element<Side>(slot)) / DIVISOR % BASE;
  }

  template <typename Side, unsigned FIRST, unsigned DIVISOR, unsigned BASE>
  __device__ __forceinline__ int mode(int slot) const {
    return fft_mode(digit<Side, FIRST, DIVISOR, BASE>(slot), BASE);
  }

  // A gap now and then keeps a pass's writes in different banks.
  __device__ __forceinline__ Complex &cell(unsigned index) const {
    return cells[(index + (index >> PAD_SHIFT)) * (INNER > 1 ? WIDTH : 1)];
  }

  __device__ __forceinline__ Real &scalar(unsigned index) const {
    return (&cell(index / 2).x)[index % 2];
  }

  __device__ __forceinline__ void meet() const {
    if constexpr (INNER == 1 && WARP % TEAM == 0 && WIDTH * TEAM % WARP == 0) {
      __syncwarp();
    } else {
      __syncthreads();
    }
  }

  // Lets `write` replace what the line's shared memory holds.
  template <typename Write>
  __device__ __forceinline__ void share(Write write) const {
    meet();
    write();
    meet();
  }
};
