#include "cuda/launch.cuh"

namespace {

template <DType REAL, int RANK, int TAPS>
__global__ void __launch_bounds__(BLOCK_THREADS, RANK *TAPS <= 4 ? 4 : 2)
    look_up(const __grid_constant__ Lookup lookup) {
  FOR_EACH_ELEMENT(i, lookup.points) lookup_point(&lookup, REAL, RANK, TAPS, i);
}

// Scattered points in one real table on even axes. With all that known, more threads fit.
bool is_plain(const Lookup *lookup) {
  bool plain =
      !lookup->on_grid && lookup->table.count == 1 && lookup->table.dtype == lookup->precision;
  for (int a = 0; a < lookup->table.rank; a++)
    plain &= lookup->table.axes[a].uniform && !lookup->table.axes[a].periodic;
  return plain;
}

template <DType REAL, int RANK>
__global__ void look_up_plain_linear(const __grid_constant__ Lookup given) {
  Lookup lookup = given;
  lookup.on_grid = false;
  lookup.table.count = 1;
  lookup.table.dtype = lookup.precision = REAL;
  UNROLL for (int a = 0; a < RANK; a++) {
    lookup.table.axes[a].uniform = true;
    lookup.table.axes[a].periodic = false;
  }
  lookup.table.axes[RANK - 1].step = 1;
  FOR_EACH_ELEMENT(i, lookup.points) lookup_point(&lookup, REAL, RANK, 2, i);
}

using LookupKernel = void (*)(Lookup);

template <DType REAL, int RANK>
LookupKernel kernel_of_rank(const Lookup *lookup) {
  int taps = method_taps(lookup->table.method);
  if (taps == 2)
    return is_plain(lookup) ? look_up_plain_linear<REAL, RANK> : look_up<REAL, RANK, 2>;
  return taps == 1 ? look_up<REAL, RANK, 1> : look_up<REAL, RANK, 4>;
}

template <DType REAL>
LookupKernel kernel_of(const Lookup *lookup) {
  int rank = lookup->table.rank;
  return (rank == 1   ? kernel_of_rank<REAL, 1>
          : rank == 2 ? kernel_of_rank<REAL, 2>
                      : kernel_of_rank<REAL, 3>)(lookup);
}

__global__ void find_outside(const __grid_constant__ RangeCheck check) {
  FOR_EACH_ELEMENT(i, check.count) {
    if (!range_check_fails(&check, i)) continue;
    atomicMin((unsigned long long *)check.first, (unsigned long long)i);
    return;
  }
}

}  // namespace

bool gpu_lookup(Backend *backend, const Lookup *lookup, Error *error) {
  const Table *table = &lookup->table;
  auto choose = dtype_real(table->dtype) == FLOAT64 ? kernel_of<FLOAT64> : kernel_of<FLOAT32>;
  return launch(backend, lookup->points, error, choose(lookup), *lookup);
}

bool gpu_range_check(Backend *backend, const RangeCheck *check, Error *error) {
  return launch(backend, check->count, error, find_outside, *check);
}
