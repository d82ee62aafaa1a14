// A counting sort in three kernels. The bins start as zeros.
#include "command/points/sort.h"
#include "cuda/kernels/walk.cuh"

// Leaves each bin's count in its `end`, and each point's place within its bin in `work`. The lanes
// that share a bin make one addition, or crowded points would queue for it.
template <int RANK>
__device__ __forceinline__ void count_points(const Sort &sort) {
  int lane = threadIdx.x % WARP;
  FOR_EACH_ELEMENT(point, round_up(sort.points.count, WARP)) {
    double record[RANK + 1];
    make_record(&sort, RANK, min64(point, sort.points.count - 1), record);
    int bin = point < sort.points.count ? (int)bin_of(&sort.grid, RANK, record) : -1;
    unsigned peers = __match_any_sync(~0U, bin);
    int leader = __ffs(peers) - 1;
    int first =
        lane == leader && bin >= 0 ? atomicAdd(&sort.points.bins[bin].end, __popc(peers)) : 0;
    first = __shfl_sync(~0U, first, leader);
    if (bin >= 0) sort.work[point] = first + __popc(peers & ((1U << lane) - 1));
  }
}

// Each warp claims room for its bins, so that no sum runs over all of them.
KERNEL place_bins(const __grid_constant__ Sort sort) {
  int lane = threadIdx.x % WARP;
  int64_t bins = sort.grid.bin_count + 1;
  FOR_EACH_ELEMENT(bin, round_up(bins, WARP)) {
    int count = bin < bins ? sort.points.bins[bin].end : 0;
    int end = count;
    for (int distance = 1; distance < WARP; distance *= 2) {
      int before = __shfl_up_sync(~0U, end, distance);
      if (lane >= distance) end += before;
    }
    int first = lane == WARP - 1 && end > 0 ? atomicAdd(&sort.points.bins[bins].end, end) : 0;
    end += __shfl_sync(~0U, first, WARP - 1);
    if (bin < bins) sort.points.bins[bin] = {end - count, end};
  }
}

// A warp turns its records round, so that neighbouring lanes write the parts of one.
template <int RANK>
__device__ __forceinline__ void place_points(const Sort &sort) {
  constexpr int PARTS = RANK + 1;
  __shared__ double of_warps[BLOCK_THREADS / WARP][WARP * PARTS];
  double *records = of_warps[threadIdx.x / WARP];
  int lane = threadIdx.x % WARP;
  FOR_EACH_ELEMENT(thread, round_up(sort.points.count, WARP)) {
    int64_t point = min64(thread, sort.points.count - 1);
    double record[PARTS];
    int place = sort.work[point];
    make_record(&sort, RANK, point, record);
    place = thread == point ? place + sort.points.bins[bin_of(&sort.grid, RANK, record)].start : -1;
    UNROLL for (int i = 0; i < PARTS; i++) records[lane * PARTS + i] = record[i];
    __syncwarp();
    UNROLL for (int k = 0, i = lane; k < PARTS; k++, i += WARP) {
      int64_t to = __shfl_sync(~0U, place, i / PARTS);
      if (to >= 0) sort.points.records[to * PARTS + i % PARTS] = records[i];
    }
    __syncwarp();
  }
}

#define SORT(RANK)                                                \
  KERNEL count_points_##RANK(const __grid_constant__ Sort sort) { \
    count_points<RANK>(sort);                                     \
  }                                                               \
  KERNEL place_points_##RANK(const __grid_constant__ Sort sort) { \
    place_points<RANK>(sort);                                     \
  }
SORT(1)
SORT(2)
SORT(3)
