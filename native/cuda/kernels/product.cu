// Matrix-vector products. Sums are added in a fixed order, so results repeat bit for bit.
#include "command/power_step.h"
#include "cuda/kernels/walk.cuh"

constexpr int SMALL_ROWS = 1024;

template <typename Body>
__device__ void for_each_task(const ProductSplit &split, Body body) {
  int64_t tasks = split.parts * split.blocks_per_part;
  for (int64_t task = blockIdx.x; task < tasks; task += gridDim.x) {
    int64_t part = split.backwards ? tasks - 1 - task : task;
    int64_t block = take_digit(&part, split.blocks_per_part);
    body(part, block);
  }
}

template <typename Real>
__device__ void emit(const Product &product, const ProductSplit &split, int64_t part, int64_t index,
                     Real sum) {
  if (split.parts == 1) {
    product_store(&product, sizeof(Real) == 8 ? FLOAT64 : FLOAT32, index, sum);
  } else {
    ((Real *)product.partial_sums)[part * product_outputs(&product) + index] = sum;
  }
}

template <typename Real>
__device__ void sum_some_rows(const Product &product, const ProductSplit &split, int64_t part,
                              int64_t block) {
  __shared__ Real of_warps[TEAM_ROWS][BLOCK_THREADS / WARP];
  int lanes = split.lanes;
  int lane = threadIdx.x & (lanes - 1);
  int64_t first = ((block * BLOCK_THREADS + threadIdx.x) >> (__ffs(lanes) - 1)) * TEAM_ROWS;
  int64_t column = part * split.part_length + lane;
  int64_t left = min64((part + 1) * split.part_length, product.columns) - column;
  const Real *x = (const Real *)product.x + column;
  const Real *rows[TEAM_ROWS];
  Real sums[TEAM_ROWS] = {};
  UNROLL for (int r = 0; r < TEAM_ROWS; r++) rows[r] =
      (const Real *)product.matrix + min64(first + r, product.rows - 1) * product.columns + column;
  int64_t at = 0;
  _Pragma("unroll 1") for (; at + (ROW_DEPTH - 1) * lanes < left; at += ROW_DEPTH * lanes) {
    Real entries[ROW_DEPTH][TEAM_ROWS];
    UNROLL for (int k = 0; k < ROW_DEPTH * TEAM_ROWS; k++) entries[k / TEAM_ROWS][k % TEAM_ROWS] =
        __ldg(rows[k % TEAM_ROWS] + at + k / TEAM_ROWS * lanes);
    UNROLL for (int k = 0; k < ROW_DEPTH * TEAM_ROWS; k++) sums[k % TEAM_ROWS] +=
        entries[k / TEAM_ROWS][k % TEAM_ROWS] * __ldg(x + at + k / TEAM_ROWS * lanes);
  }
  _Pragma("unroll 4") for (; at < left; at += lanes) {
    UNROLL for (int r = 0; r < TEAM_ROWS; r++) sums[r] += __ldg(rows[r] + at) * __ldg(x + at);
  }
  UNROLL for (int r = 0; r < TEAM_ROWS; r++) sums[r] =
      across_lanes(sums[r], min(lanes, WARP), Plus());
  if (lanes > WARP) {
    UNROLL for (int r = 0; r < TEAM_ROWS; r++) {
      if (lane % WARP == 0) of_warps[r][threadIdx.x / WARP] = sums[r];
    }
    __syncthreads();
    for (int warp = 1; lane == 0 && warp < lanes / WARP; warp++) {
      UNROLL for (int r = 0; r < TEAM_ROWS; r++) sums[r] += of_warps[r][threadIdx.x / WARP + warp];
    }
    __syncthreads();
  }
  UNROLL for (int r = 0; r < TEAM_ROWS; r++) {
    if (lane == 0 && first + r < product.rows) emit(product, split, part, first + r, sums[r]);
  }
}

template <typename Real>
__device__ __forceinline__ void sum_rows(const Product &product, const ProductSplit &split) {
  for_each_task(split, [&](int64_t part, int64_t block) {
    sum_some_rows<Real>(product, split, part, block);
  });
}

// With no x, it adds up the rows as they are.
template <typename Real>
__device__ __forceinline__ void sum_columns(const Product &product, const ProductSplit &split) {
  __shared__ Real of_threads[BLOCK_THREADS];
  int teams = BLOCK_THREADS / split.lanes;
  const Real *x = (const Real *)product.x;
  for_each_task(split, [&](int64_t part, int64_t block) {
    int64_t column = block * split.lanes + (threadIdx.x & (split.lanes - 1));
    int64_t end = min64((part + 1) * split.part_length, product.rows);
    int64_t row = part * split.part_length + threadIdx.x / split.lanes;
    int64_t step = teams * product.columns;
    const Real *entry =
        (const Real *)product.matrix + row * product.columns + min64(column, product.columns - 1);
    Real sum = 0;
    for (; row + (COLUMN_DEPTH - 1) * teams < end;
         row += COLUMN_DEPTH * teams, entry += COLUMN_DEPTH * step) {
      Real entries[COLUMN_DEPTH];
      UNROLL for (int k = 0; k < COLUMN_DEPTH; k++) entries[k] = __ldg(entry + k * step);
      UNROLL for (int k = 0; k < COLUMN_DEPTH; k++) sum +=
          entries[k] * (x ? __ldg(x + row + k * teams) : 1);
    }
    for (; row < end; row += teams, entry += step) sum += __ldg(entry) * (x ? __ldg(x + row) : 1);
    for (int half = BLOCK_THREADS / 2; half >= split.lanes; half /= 2) {
      of_threads[threadIdx.x] = sum;
      __syncthreads();
      if (threadIdx.x < half) sum += of_threads[threadIdx.x + half];
      __syncthreads();
    }
    if (threadIdx.x < split.lanes && column < product.columns)
      emit(product, split, part, column, sum);
  });
}

#define FOR_EACH_ENTRY(i, step) \
  for (int64_t i = threadIdx.x; i < (step).product.rows; i += BLOCK_THREADS)

__device__ void judge_and_advance(const PowerStep &step) {
  PowerState before = *step.state;
  double scale = 1;
  double rayleigh;
  double squares;
  auto add_up = [&] {
    rayleigh = squares = 0;
    FOR_EACH_ENTRY(i, step) {
      double image = power_image(&step, i, scale);
      rayleigh += image * power_vector(&step, i);
      squares += image * image;
    }
    across_block(Plus(), rayleigh, squares);
  };
  add_up();
  // Scaling is exact, so it is skipped where nothing is near overflow or underflow.
  if (!(squares > 1e-40 && squares < 1e40)) {
    double largest = 0;
    FOR_EACH_ENTRY(i, step) largest = fmax(largest, fabs(power_image(&step, i, 1)));
    across_block([](double a, double b) { return fmax(a, b); }, largest);
    scale = power_scale(largest);
    add_up();
  }
  double misses = 0;
  FOR_EACH_ENTRY(i, step) {
    double miss = power_miss(&step, i, scale, rayleigh);
    misses += miss * miss;
  }
  across_block(Plus(), misses);
  PowerState state = power_measure(&step, before, scale, rayleigh, misses);
  bool entries_move = false;
  if (power_residual_is_small(&step, &state)) {
    FOR_EACH_ENTRY(i, step) entries_move |= power_entry_moves(&step, i, scale, rayleigh);
    entries_move = __syncthreads_or(entries_move);
  }
  power_conclude(&step, &state, entries_move);
  if (threadIdx.x == 0) *step.state = state;
  if (state.finished) return;
  double norm = sqrt(squares);
  FOR_EACH_ENTRY(i, step) power_advance(&step, i, scale, norm);
}

// One launch: the block that finishes the product last goes on to judge it.
template <typename Real>
__device__ __forceinline__ void iterate(const PowerStep &step, const ProductSplit &split) {
  __shared__ bool is_last;
  bool finished = step.state->finished;
  // A small product is over sooner than the wait for that load.
  if (step.product.rows > SMALL_ROWS && finished) return;
  for_each_task(split, [&](int64_t part, int64_t block) {
    sum_some_rows<Real>(step.product, split, part, block);
  });
  if (finished) return;
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    is_last = atomicAdd(&step.state->blocks_done, 1) == gridDim.x - 1;
    __threadfence();
  }
  __syncthreads();
  if (is_last) judge_and_advance(step);
}

#define PRODUCTS(REAL, Real, Complex)                                                   \
  KERNEL __launch_bounds__(BLOCK_THREADS, 4)                                            \
      sum_rows_##REAL(const __grid_constant__ Product product, ProductSplit split) {    \
    sum_rows<Real>(product, split);                                                     \
  }                                                                                     \
  KERNEL __launch_bounds__(BLOCK_THREADS)                                               \
      sum_columns_##REAL(const __grid_constant__ Product product, ProductSplit split) { \
    sum_columns<Real>(product, split);                                                  \
  }                                                                                     \
  KERNEL __launch_bounds__(BLOCK_THREADS)                                               \
      iterate_##REAL(const __grid_constant__ PowerStep step, ProductSplit split) {      \
    iterate<Real>(step, split);                                                         \
  }
FOR_EACH_PRECISION(PRODUCTS)
