#include "cuda/launch.cuh"

namespace {

template <DType REAL, int RANK, int TAPS>
__global__ void __launch_bounds__(BLOCK_THREADS, RANK *TAPS <= 4 ? 4 : 2)
    look_up(const __grid_constant__ Lookup lookup) {
  FOR_EACH_ELEMENT(i, lookup.points) lookup_point(&lookup, REAL, RANK, TAPS, i);
}

using LookupKernel = void (*)(Lookup);

template <DType REAL, int RANK>
LookupKernel kernel_of_rank(int taps) {
  return taps == 1   ? look_up<REAL, RANK, 1>
         : taps == 2 ? look_up<REAL, RANK, 2>
                     : look_up<REAL, RANK, 4>;
}

template <DType REAL>
LookupKernel kernel_of(int rank, int taps) {
  return rank == 1   ? kernel_of_rank<REAL, 1>(taps)
         : rank == 2 ? kernel_of_rank<REAL, 2>(taps)
                     : kernel_of_rank<REAL, 3>(taps);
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
  return launch(backend, lookup->points, error, choose(table->rank, method_taps(table->method)),
                *lookup);
}

bool gpu_range_check(Backend *backend, const RangeCheck *check, Error *error) {
  return launch(backend, check->count, error, find_outside, *check);
}
