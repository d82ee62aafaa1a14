#include "command/trig/makhoul.h"
#include "command/trig/mirror.h"
#include "command/trig/turns.h"
#include "cuda/kernels/walk.cuh"

// A thread loads all its columns before it stores any, to keep loads in flight.
template <DType REAL, typename Load, typename Store>
__device__ __forceinline__ void move_segment(const RowSplit &split, Segment segment, Load load,
                                             Store store) {
  constexpr int DEPTH = LOAD_DEPTH(REAL == FLOAT32 ? 4 : 8);
  decltype(load(0)) values[DEPTH];
  int64_t first = segment.first + segment.lane;
  UNROLL for (int k = 0; k < DEPTH; k++) values[k] =
      load(min64(first + k * split.lanes, segment.end - 1));
  UNROLL for (int k = 0; k < DEPTH; k++) {
    if (first + k * split.lanes < segment.end) store(first + k * split.lanes, values[k]);
  }
}

template <DType REAL, int RANK, int TYPE>
__device__ __forceinline__ void shuffle(Shuffle job, const RowSplit &split) {
  job.type = TYPE;
  for_each_segment(split, [&](Segment segment) {
    MakhoulRow row = makhoul_row(&job, RANK, false, segment.row);
    move_segment<REAL>(
        split, segment,
        [&](int64_t column) {
          return shuffle_load(&job, REAL, RANK, makhoul_at(&job, row, column));
        },
        [&](int64_t, Shuffled shuffled) { shuffle_store(&job, REAL, shuffled); });
  });
}

template <DType REAL, int RANK, int TYPE>
__device__ __forceinline__ void orbit(Orbit job, int64_t columns, int64_t count) {
  job.type = TYPE;
  FOR_EACH_ELEMENT(i, count) {
    int64_t row = i;
    int64_t column = take_digit(&row, columns);
    orbit_element(&job, REAL, RANK, makhoul_at(&job, makhoul_row(&job, RANK, true, row), column));
  }
}

#define MAKHOUL(REAL, RANK, TYPE)                                                                \
  KERNEL shuffle_##REAL##_##RANK##_##TYPE(const __grid_constant__ Shuffle job, RowSplit split) { \
    shuffle<REAL, RANK, TYPE>(job, split);                                                       \
  }                                                                                              \
  KERNEL orbit_##REAL##_##RANK##_##TYPE(const __grid_constant__ Orbit job, int64_t columns,      \
                                        int64_t count) {                                         \
    orbit<REAL, RANK, TYPE>(job, columns, count);                                                \
  }
#define MAKHOUL_OF_RANK(REAL, RANK) \
  MAKHOUL(REAL, RANK, 2) MAKHOUL(REAL, RANK, 3) MAKHOUL(REAL, RANK, 4)
#define MAKHOULS(REAL, Real, Complex) \
  MAKHOUL_OF_RANK(REAL, 1) MAKHOUL_OF_RANK(REAL, 2) MAKHOUL_OF_RANK(REAL, 3)
FOR_EACH_PRECISION(MAKHOULS)

template <DType REAL>
__device__ __forceinline__ void mirror(const Mirror &job, const RowSplit &split) {
  for_each_segment(split, [&](Segment segment) {
    move_segment<REAL>(
        split, segment,
        [&](int64_t column) { return mirror_value(&job, REAL, segment.row, column); },
        [&](int64_t column, double value) {
          mirror_store(&job, REAL, segment.row, column, value);
        });
  });
}

#define MIRROR(REAL, Real, Complex)                                          \
  KERNEL mirror_##REAL(const __grid_constant__ Mirror job, RowSplit split) { \
    mirror<REAL>(job, split);                                                \
  }
FOR_EACH_PRECISION(MIRROR)

KERNEL fill_turns(const __grid_constant__ Turns turns) {
  FOR_EACH_ELEMENT(i, turns.count) turns_element(&turns, i);
}
