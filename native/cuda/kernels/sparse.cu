// Sparse products. Sums are added in a fixed order, so results repeat bit for bit.
#include "command/sparse_product.h"
#include "cuda/kernels/walk.cuh"

// All threads first multiply the block's entries, whatever its rows, and then share the rows out.
template <typename Real, DType REAL>
__device__ __forceinline__ void sum_sparse(const SparseProduct &job) {
  constexpr int DEPTH = SPARSE_BLOCK / BLOCK_THREADS;
  __shared__ Real terms[SPARSE_BLOCK];
  const SparsePattern &pattern = job.pattern;
  for (int number = blockIdx.x; number < pattern.block_count; number += gridDim.x) {
    const SparseBlock block = pattern.blocks[number];
    const SparseBlock next = pattern.blocks[number + 1];
    int count = next.first_entry - block.first_entry;
    int columns[DEPTH];
    Real values[DEPTH];
    // The matrix is read once, and must not push x out of the cache.
    UNROLL for (int k = 0, i = threadIdx.x; k < DEPTH; k++, i += BLOCK_THREADS) {
      columns[k] = i < count ? __ldcs(pattern.columns + block.first_entry + i) : 0;
      values[k] = i < count ? __ldcs((const Real *)job.product.matrix + block.first_entry + i) : 0;
    }
    UNROLL for (int k = 0; k < DEPTH; k++) values[k] *=
        __ldg((const Real *)job.product.x + columns[k]);
    UNROLL for (int k = 0; k < DEPTH; k++) terms[threadIdx.x + k * BLOCK_THREADS] = values[k];
    __syncthreads();

    bool is_piece = block.piece >= 0;
    int rows = is_piece ? 1 : next.first_row - block.first_row;
    int shift = min(5, 31 - __clz(max(BLOCK_THREADS / rows, 1)));  // log2 of the lanes for each row
    int lane = threadIdx.x & ((1 << shift) - 1);
    for (int first = 0; first < rows; first += BLOCK_THREADS >> shift) {
      int row = first + (threadIdx.x >> shift);
      int begin = 0;
      int end = row < rows ? count : 0;
      if (row < rows && !is_piece) {
        begin = __ldg(pattern.row_starts + block.first_row + row) - block.first_entry;
        end = __ldg(pattern.row_starts + block.first_row + row + 1) - block.first_entry;
      }
      Real sum = 0;
      for (int i = begin + lane; i < end; i += 1 << shift) sum += terms[i];
      sum = across_lanes(sum, 1 << shift, Plus());
      if (lane > 0 || row >= rows) continue;
      if (is_piece) {
        ((Real *)job.product.partial_sums)[block.piece] = sum;
      } else {
        product_store(&job.product, REAL, block.first_row + row, {sum, 0});
      }
    }
    __syncthreads();
  }
}

#define SPARSE(REAL, Real, Complex)                                  \
  KERNEL __launch_bounds__(BLOCK_THREADS)                            \
      sum_sparse_##REAL(const __grid_constant__ SparseProduct job) { \
    sum_sparse<Real, REAL>(job);                                     \
  }
FOR_EACH_PRECISION(SPARSE)

// A warp for each.
KERNEL sum_long_rows(const __grid_constant__ SparseProduct job) {
  DType real = dtype_real(job.product.dtype);
  FOR_EACH_ELEMENT(thread, job.pattern.long_row_count * (int64_t)WARP) {
    LongRow row = job.pattern.long_rows[thread / WARP];
    double sum = 0;
    for (int i = thread % WARP; i < row.pieces; i += WARP)
      sum += element_load(job.product.partial_sums, real, row.first_piece + i).re;
    sum = across_lanes(sum, WARP, Plus());
    if (thread % WARP == 0) product_store(&job.product, real, row.row, {sum, 0});
  }
}
