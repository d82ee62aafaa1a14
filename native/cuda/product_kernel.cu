// Matrix-vector products. Sums are added in a fixed order, so results repeat bit for bit.
#include <stdlib.h>  //TUNE
#include "cuda/launch.cuh"
static int64_t tune(const char *name, int64_t fallback) {
  const char *v = getenv(name);
  return v ? atoll(v) : fallback;
}  // TUNE

namespace {

// Rows that one team sums at once, sharing each load of x.
constexpr int ROWS = 4;
// Loads that a thread keeps in flight down a column.
constexpr int DEPTH = 8;

struct Split {
  int lanes;  // threads across a row; a power of two
  int64_t parts, part_length;
  int64_t blocks_per_part;
};

template <typename Real>
__device__ void emit(const Product &product, const Split &split, int64_t part, int64_t index,
                     Real sum) {
  if (split.parts == 1) {
    product_store(&product, sizeof(Real) == 8 ? FLOAT64 : FLOAT32, index, sum);
  } else {
    ((Real *)product.partial_sums)[part * product_outputs(&product) + index] = sum;
  }
}

__device__ bool is_cancelled(const Product &product) {
  return product.power && product.power->finished;
}

template <typename Real>
__global__ void __launch_bounds__(BLOCK_THREADS)
    sum_rows(const __grid_constant__ Product product, Split split) {
  __shared__ Real of_warps[ROWS][BLOCK_THREADS / WARP];
  if (is_cancelled(product)) return;
  int lane = threadIdx.x & (split.lanes - 1);
  int teams = BLOCK_THREADS / split.lanes;
  for (int64_t task = blockIdx.x; task < split.parts * split.blocks_per_part; task += gridDim.x) {
    int64_t part = task;
    int64_t first =
        (take_digit(&part, split.blocks_per_part) * teams + threadIdx.x / split.lanes) * ROWS;
    const Real *rows[ROWS];
    Real sums[ROWS] = {};
    UNROLL for (int r = 0; r < ROWS; r++) rows[r] =
        (const Real *)product.matrix + min64(first + r, product.rows - 1) * product.columns;
    int64_t end = min64((part + 1) * split.part_length, product.columns);
    int64_t column = part * split.part_length + lane;
    const Real *x = (const Real *)product.x;
    for (; column + split.lanes < end; column += 2 * split.lanes) {
      Real near[ROWS];
      Real far[ROWS];
      UNROLL for (int r = 0; r < ROWS; r++) {
        near[r] = __ldg(rows[r] + column);
        far[r] = __ldg(rows[r] + column + split.lanes);
      }
      UNROLL for (int r = 0; r < ROWS; r++) sums[r] +=
          near[r] * __ldg(x + column) + far[r] * __ldg(x + column + split.lanes);
    }
    UNROLL for (int r = 0; r < ROWS; r++) {
      if (column < end) sums[r] += __ldg(rows[r] + column) * __ldg(x + column);
      sums[r] = across_lanes(sums[r], min(split.lanes, WARP), Plus());
    }
    if (split.lanes <= WARP) {
      UNROLL for (int r = 0; r < ROWS; r++) {
        if (lane == (r & (split.lanes - 1)) && first + r < product.rows)
          emit(product, split, part, first + r, sums[r]);
      }
      continue;
    }
    UNROLL for (int r = 0; r < ROWS; r++) {
      if (lane % WARP == 0) of_warps[r][threadIdx.x / WARP] = sums[r];
    }
    __syncthreads();
    if (lane < ROWS && first + lane < product.rows) {
      Real sum = 0;
      for (int warp = 0; warp < split.lanes / WARP; warp++)
        sum += of_warps[lane][threadIdx.x / WARP + warp];
      emit(product, split, part, first + lane, sum);
    }
    __syncthreads();
  }
}

// With no x, it adds up the rows as they are.
template <typename Real>
__global__ void __launch_bounds__(BLOCK_THREADS)
    sum_columns(const __grid_constant__ Product product, Split split) {
  __shared__ Real of_threads[BLOCK_THREADS];
  if (is_cancelled(product)) return;
  int teams = BLOCK_THREADS / split.lanes;
  const Real *x = (const Real *)product.x;
  for (int64_t task = blockIdx.x; task < split.parts * split.blocks_per_part; task += gridDim.x) {
    int64_t part = task;
    int64_t column =
        take_digit(&part, split.blocks_per_part) * split.lanes + (threadIdx.x & (split.lanes - 1));
    int64_t end = min64((part + 1) * split.part_length, product.rows);
    int64_t row = part * split.part_length + threadIdx.x / split.lanes;
    int64_t step = teams * product.columns;
    const Real *entry =
        (const Real *)product.matrix + row * product.columns + min64(column, product.columns - 1);
    Real sum = 0;
    for (; row + (DEPTH - 1) * teams < end; row += DEPTH * teams, entry += DEPTH * step) {
      Real entries[DEPTH];
      UNROLL for (int k = 0; k < DEPTH; k++) entries[k] = __ldg(entry + k * step);
      UNROLL for (int k = 0; k < DEPTH; k++) sum +=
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
  }
}

// Cuts the sums into parts until there are blocks enough to fill the GPU several times over.
Split split_product(const Backend *backend, const Product *product, int64_t max_parts) {
  Split split;
  int64_t enough = ((const Gpu *)backend)->multiprocessors * tune("T_FILL", 4);
  int64_t least_part;
  if (product->transposed) {
    int64_t widest = product->columns >= enough * BLOCK_THREADS ? BLOCK_THREADS
                     : product->x                               ? tune("T_WIDE", 64)
                                                                : 4;
    split.lanes = power_of_two_from(product->columns, (int)widest);
    split.blocks_per_part = divide_up(product->columns, split.lanes);
    least_part = (int64_t)DEPTH * BLOCK_THREADS / split.lanes;
  } else {
    split.lanes = power_of_two_from(
        divide_up(product->columns, product->rows >= 8192 ? tune("T_PERLANE", 8) : 2),
        BLOCK_THREADS);
    split.blocks_per_part = divide_up(product->rows, (int64_t)ROWS * BLOCK_THREADS / split.lanes);
    least_part = 8 * (int64_t)split.lanes;
  }
  int64_t inputs = product_inputs(product);
  int64_t parts = split.blocks_per_part >= enough
                      ? 1
                      : min64(tune("T_OVERFILL", 4) * enough / split.blocks_per_part, max_parts);
  split.part_length = round_up(divide_up(inputs, parts), least_part);
  split.parts = divide_up(inputs, split.part_length);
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

// One block does it all: it has n elements to visit where the product had n^2.
__global__ void __launch_bounds__(MAX_BLOCK_THREADS)
    judge_and_advance(const __grid_constant__ PowerStep step) {
  if (step.state->finished) return;
  double largest = 0;
  FOR_EACH_ELEMENT(i, step.length) largest = fmax(largest, fabs(power_image(&step, i, 1)));
  double divisor =
      power_divisor(across_block(largest, [](double a, double b) { return fmax(a, b); }));
  double rayleigh = 0;
  double squares = 0;
  FOR_EACH_ELEMENT(i, step.length) {
    double image = power_image(&step, i, divisor);
    rayleigh += image * power_vector(&step, i);
    squares += image * image;
  }
  rayleigh = across_block(rayleigh, Plus());
  squares = across_block(squares, Plus());
  double miss = 0;
  FOR_EACH_ELEMENT(i, step.length) miss += power_miss(&step, i, divisor, rayleigh);
  PowerState state = power_judge(&step, divisor, rayleigh, across_block(miss, Plus()));
  __syncthreads();  // every thread has read the old state
  if (threadIdx.x == 0) *step.state = state;
  if (state.finished) return;
  FOR_EACH_ELEMENT(i, step.length) power_advance(&step, i, divisor, sqrt(squares));
}

}  // namespace

bool gpu_product(Backend *backend, const Product *product, Error *error) {
  return (product->dtype == FLOAT64
              ? multiply<double>
              : multiply<float>)(backend, product, product_max_parts(product), error);
}

bool gpu_power_step(Backend *backend, const PowerStep *step, Error *error) {
  unsigned threads = (unsigned)min64(round_up(step->length, WARP), MAX_BLOCK_THREADS);
  return launch_blocks(backend, 1, threads, error, judge_and_advance, *step);
}
