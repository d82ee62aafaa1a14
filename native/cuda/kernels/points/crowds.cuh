// The tiles of doubles in which the floats of crowded bins are summed.
#pragma once

#include "cuda/kernels/points/exchange.cuh"

// For each slot, the crowded bin that holds its point, or an empty range.
__device__ __forceinline__ BinRange *crowded_bins(const Exchange &job) {
  return (BinRange *)job.crowds;
}

__device__ __forceinline__ double *crowd_tile(const Exchange &job, int64_t member, int64_t slot) {
  return (double *)job.crowds + crowd_slots(&job) +
         (member * crowd_slots(&job) + slot) * crowd_tile_scalars(&job);
}

// A bin that has several slots uses the first.
__device__ __forceinline__ int slot_of(BinRange bin) {
  return ((unsigned)bin.start + CROWD - 1) / CROWD;
}

// A crowded bin holds the first point of this point's slot, or of the next.
__device__ __forceinline__ bool is_near_crowd(const Exchange &job, unsigned point) {
  const BinRange *bins = crowded_bins(job) + point / CROWD;
  return __ldg(&bins[0].end) | __ldg(&bins[1].end);
}

// The tile that takes this point, or NULL if the grid does.
__device__ __forceinline__ double *crowd_of(const Exchange &job, int64_t member, unsigned point) {
  const BinRange *bins = crowded_bins(job) + point / CROWD;
  BinRange bin = bins[point >= bins[0].end];
  return point >= bin.start && point < bin.end ? crowd_tile(job, member, slot_of(bin)) : NULL;
}

template <typename Real, typename Value>
__device__ __forceinline__ void add_to_crowd(double *tile, int index, Value value) {
  constexpr int PARTS = sizeof(Value) / sizeof(Real);
  UNROLL for (int part = 0; part < PARTS; part++)
      atomicAdd(tile + index * PARTS + part, (double)((Real *)&value)[part]);
}
