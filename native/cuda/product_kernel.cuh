// Matrix-vector products. Sums are added in a fixed order, so results repeat bit for bit.
#include "cuda/launch.cuh"

namespace {

// Rows that one team sums at once, sharing each load of x, and loads in flight along each.
constexpr int ROWS = 2;
constexpr int ROW_DEPTH = 8;
// Loads that a thread keeps in flight down a column.
constexpr int COLUMN_DEPTH = 8;

constexpr int SMALL_ROWS = 1024;

struct Split {
  int lanes;  // threads across a row; a power of two
  bool backwards;
  int64_t parts, part_length;
  int64_t blocks_per_part;
};

template <typename Body>
__device__ void for_each_task(const Split &split, Body body) {
  int64_t tasks = split.parts * split.blocks_per_part;
  for (int64_t task = blockIdx.x; task < tasks; task += gridDim.x) {
    int64_t part = split.backwards ? tasks - 1 - task : task;
    int64_t block = take_digit(&part, split.blocks_per_part);
    body(part, block);
  }
}

template <typename Real>
__device__ void emit(const Product &product, const Split &split, int64_t part, int64_t index,
                     Real sum) {
  if (split.parts == 1) {
    product_store(&product, sizeof(Real) == 8 ? FLOAT64 : FLOAT32, index, sum);
  } else {
    ((Real *)product.partial_sums)[part * product_outputs(&product) + index] = sum;
  }
}

template <typename Real>
__device__ void sum_some_rows(const Product &product, const Split &split, int64_t part,
                              int64_t block) {
  __shared__ Real of_warps[ROWS][BLOCK_THREADS / WARP];
  int lanes = split.lanes;
  int lane = threadIdx.x & (lanes - 1);
  int64_t first = ((block * BLOCK_THREADS + threadIdx.x) >> (__ffs(lanes) - 1)) * ROWS;
  int64_t column = part * split.part_length + lane;
  int64_t left = min64((part + 1) * split.part_length, product.columns) - column;
  const Real *x = (const Real *)product.x + column;
  const Real *rows[ROWS];
  Real sums[ROWS] = {};
  UNROLL for (int r = 0; r < ROWS; r++) rows[r] =
      (const Real *)product.matrix + min64(first + r, product.rows - 1) * product.columns + column;
  int64_t at = 0;
  _Pragma("unroll 1") for (; at + (ROW_DEPTH - 1) * lanes < left; at += ROW_DEPTH * lanes) {
    Real entries[ROW_DEPTH][ROWS];
    UNROLL for (int k = 0; k < ROW_DEPTH * ROWS; k++) entries[k / ROWS][k % ROWS] =
        __ldg(rows[k % ROWS] + at + k / ROWS * lanes);
    UNROLL for (int k = 0; k < ROW_DEPTH * ROWS; k++) sums[k % ROWS] +=
        entries[k / ROWS][k % ROWS] * __ldg(x + at + k / ROWS * lanes);
  }
  _Pragma("unroll 4") for (; at < left; at += lanes) {
    UNROLL for (int r = 0; r < ROWS; r++) sums[r] += __ldg(rows[r] + at) * __ldg(x + at);
  }
  UNROLL for (int r = 0; r < ROWS; r++) sums[r] = across_lanes(sums[r], min(lanes, WARP), Plus());
  if (lanes > WARP) {
    UNROLL for (int r = 0; r < ROWS; r++) {
      if (lane % WARP == 0) of_warps[r][threadIdx.x / WARP] = sums[r];
    }
    __syncthreads();
    for (int warp = 1; lane == 0 && warp < lanes / WARP; warp++) {
      UNROLL for (int r = 0; r < ROWS; r++) sums[r] += of_warps[r][threadIdx.x / WARP + warp];
    }
    __syncthreads();
  }
  UNROLL for (int r = 0; r < ROWS; r++) {
    if (lane == 0 && first + r < product.rows) emit(product, split, part, first + r, sums[r]);
  }
}

template <typename Real>
__global__ void __launch_bounds__(BLOCK_THREADS, 4)
    sum_rows(const __grid_constant__ Product product, Split split) {
  for_each_task(split, [&](int64_t part, int64_t block) {
    sum_some_rows<Real>(product, split, part, block);
  });
}

// With no x, it adds up the rows as they are.
template <typename Real>
__global__ void __launch_bounds__(BLOCK_THREADS)
    sum_columns(const __grid_constant__ Product product, Split split) {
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

// Cuts the sums into parts until there are blocks enough to fill the GPU several times over.
Split split_product(Backend *backend, const Product *product, int64_t max_parts) {
  Gpu *gpu = (Gpu *)backend;
  Split split;
  int64_t enough = 4 * (int64_t)gpu->multiprocessors;
  int64_t least_part;
  if (product->transposed) {
    int widest = product->columns >= enough * BLOCK_THREADS ? BLOCK_THREADS : product->x ? 64 : 16;
    split.lanes = power_of_two_from(product->columns, widest);
    split.blocks_per_part = divide_up(product->columns, split.lanes);
    least_part = (int64_t)COLUMN_DEPTH * BLOCK_THREADS / split.lanes;
  } else {
    split.lanes = power_of_two_from(divide_up(product->columns, ROW_DEPTH), BLOCK_THREADS);
    split.blocks_per_part = divide_up(product->rows, (int64_t)ROWS * BLOCK_THREADS / split.lanes);
    least_part = ROW_DEPTH * (int64_t)split.lanes;
  }
  int64_t inputs = product_inputs(product);
  int64_t parts =
      split.blocks_per_part >= enough ? 1 : min64(8 * enough / split.blocks_per_part, max_parts);
  split.part_length = round_up(divide_up(inputs, parts), least_part);
  split.parts = divide_up(inputs, split.part_length);
  // A product starts where the last one ended, which is what the L2 cache still holds.
  if (product->x) gpu->products_run_backwards ^= true;
  split.backwards = gpu->products_run_backwards;
  return split;
}

template <typename Real>
bool multiply(Backend *backend, const Product *product, int64_t max_parts, Error *error) {
  Split split = split_product(backend, product, max_parts);
  if (!launch_blocks(backend, split.parts * split.blocks_per_part, BLOCK_THREADS, error,
                     product->transposed ? sum_columns<Real> : sum_rows<Real>, *product, split)) {
    return false;
  }
  if (split.parts == 1) return true;
  Product total = *product;
  total.matrix = product->partial_sums;
  total.x = nullptr;
  total.transposed = true;
  total.rows = split.parts;
  total.columns = product_outputs(product);
  return multiply<Real>(backend, &total, 1, error);
}

#define FOR_EACH_ENTRY(i, step) \
  for (int64_t i = threadIdx.x; i < (step).product.rows; i += BLOCK_THREADS)

__device__ void judge_and_advance(const PowerStep &step) {
  PowerState before = *step.state;
  double largest = 0;
  FOR_EACH_ENTRY(i, step) largest = fmax(largest, fabs(power_image(&step, i, 1)));
  double divisor =
      power_divisor(across_block(largest, [](double a, double b) { return fmax(a, b); }));
  double rayleigh = 0;
  double squares = 0;
  FOR_EACH_ENTRY(i, step) {
    double image = power_image(&step, i, divisor);
    rayleigh += image * power_vector(&step, i);
    squares += image * image;
  }
  rayleigh = across_block(rayleigh, Plus());
  squares = across_block(squares, Plus());
  double misses = 0;
  FOR_EACH_ENTRY(i, step) {
    double miss = power_miss(&step, i, divisor, rayleigh);
    misses += miss * miss;
  }
  PowerState state = power_measure(&step, before, divisor, rayleigh, across_block(misses, Plus()));
  bool entries_move = false;
  if (power_residual_is_small(&step, &state)) {
    FOR_EACH_ENTRY(i, step) entries_move |= power_entry_moves(&step, i, divisor, rayleigh);
    entries_move = __syncthreads_or(entries_move);
  }
  power_conclude(&step, &state, entries_move);
  if (threadIdx.x == 0) *step.state = state;
  if (state.finished) return;
  double norm = sqrt(squares);
  FOR_EACH_ENTRY(i, step) power_advance(&step, i, divisor, norm);
}

// One launch: the block that finishes the product last goes on to judge it.
template <typename Real>
__global__ void __launch_bounds__(BLOCK_THREADS)
    iterate(const __grid_constant__ PowerStep step, Split split) {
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

}  // namespace

bool gpu_product(Backend *backend, const Product *product, Error *error) {
  return (product->dtype == FLOAT64
              ? multiply<double>
              : multiply<float>)(backend, product, product_max_parts(product), error);
}

bool gpu_power_step(Backend *backend, const PowerStep *step, Error *error) {
  Split split = split_product(backend, &step->product, 1);
  return launch_blocks(backend, split.blocks_per_part, BLOCK_THREADS, error,
                       step->product.dtype == FLOAT64 ? iterate<double> : iterate<float>, *step,
                       split);
}
