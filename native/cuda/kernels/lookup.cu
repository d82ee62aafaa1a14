#include "command/lookup.h"
#include "command/spline/solve.h"
#include "cuda/kernels/walk.cuh"

// Scattered points in one real table on even axes. With all that known, more threads fit.
template <DType REAL, int RANK>
__device__ __forceinline__ void look_up_plainly(const Lookup &given) {
  Lookup lookup = given;
  lookup.on_grid = false;
  lookup.table.count = 1;
  lookup.table.dtype = lookup.precision = REAL;
  table_assume_even(&lookup.table, RANK);
  lookup.table.axes[RANK - 1].step = 1;
  FOR_EACH_ELEMENT(i, lookup.points) lookup_point(&lookup, REAL, RANK, 2, i);
}

#define LOOK_UP(REAL, RANK, TAPS)                                                  \
  KERNEL __launch_bounds__(BLOCK_THREADS, (RANK) * (TAPS) <= 4 ? 4 : 2)            \
      look_up_##REAL##_##RANK##_##TAPS(const __grid_constant__ Lookup lookup) {    \
    FOR_EACH_ELEMENT(i, lookup.points) lookup_point(&lookup, REAL, RANK, TAPS, i); \
  }
#define LOOK_UPS_OF_RANK(REAL, RANK)                                              \
  LOOK_UP(REAL, RANK, 1)                                                          \
  LOOK_UP(REAL, RANK, 2)                                                          \
  LOOK_UP(REAL, RANK, 4)                                                          \
  KERNEL look_up_plainly_##REAL##_##RANK(const __grid_constant__ Lookup lookup) { \
    look_up_plainly<REAL, RANK>(lookup);                                          \
  }
#define LOOK_UPS(REAL, Real, Complex) \
  LOOK_UPS_OF_RANK(REAL, 1) LOOK_UPS_OF_RANK(REAL, 2) LOOK_UPS_OF_RANK(REAL, 3)
FOR_EACH_PRECISION(LOOK_UPS)

KERNEL find_outside(const __grid_constant__ RangeCheck check) {
  FOR_EACH_ELEMENT(i, check.count) {
    if (!range_check_fails(&check, i)) continue;
    atomicMin((unsigned long long *)check.first, (unsigned long long)i);
    return;
  }
}

template <bool EVEN>
__device__ __forceinline__ void solve_in_slots(const Solve &solve) {
  FOR_EACH_ELEMENT(slot, solve.slots) {
    for (int64_t task = slot; task < solve_tasks(&solve); task += solve.slots) {
      int32_t *spoiled = solve_task(&solve, EVEN, task, {solve.work + slot, solve.slots});
      if (spoiled) *spoiled = 1;
    }
  }
}

KERNEL solve_any_lines(const __grid_constant__ Solve solve) {
  solve_in_slots<false>(solve);
}

KERNEL solve_even_lines(const __grid_constant__ Solve solve) {
  solve_in_slots<true>(solve);
}

KERNEL pack_table(const __grid_constant__ Pack pack) {
  FOR_EACH_ELEMENT(i, pack.table.count * pack.table.table_scalars) pack_scalar(&pack, i);
}
