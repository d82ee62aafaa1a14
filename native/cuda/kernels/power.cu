// The steps of the power method.
#include "command/power_step.h"
#include "cuda/kernels/product.cuh"

constexpr int SMALL_ROWS = 1024;
constexpr int CONVERGENCE_DEPTH = 4;

struct Larger {
  __device__ double operator()(double a, double b) const {
    return fmax(a, b);
  }
};

#define FOR_EACH_ENTRY(i, step) \
  for (int64_t i = threadIdx.x; i < (step).product.rows; i += BLOCK_THREADS)

template <typename Real>
__device__ __forceinline__ void test_and_advance(PowerStep step) {
  step.product.dtype = TYPE_OF<Real>;  // a constant spares each load a branch
  PowerState before = *step.state;
  double scale = 1;
  double rayleigh;
  double squares;
  auto add_up = [&] {
    rayleigh = squares = 0;
    // This is the first touch of both vectors, so its loads are kept in flight together.
    for (int64_t first = threadIdx.x; first < step.product.rows;
         first += CONVERGENCE_DEPTH * BLOCK_THREADS) {
      double images[CONVERGENCE_DEPTH];
      double entries[CONVERGENCE_DEPTH];
      UNROLL for (int k = 0; k < CONVERGENCE_DEPTH; k++) {
        int64_t i = min64(first + k * BLOCK_THREADS, step.product.rows - 1);
        images[k] = power_image(&step, i, scale);
        entries[k] = power_vector(&step, i);
      }
      UNROLL for (int k = 0; k < CONVERGENCE_DEPTH; k++) {
        bool exists = first + k * BLOCK_THREADS < step.product.rows;
        rayleigh += exists ? images[k] * entries[k] : 0;
        squares += exists ? images[k] * images[k] : 0;
      }
    }
    across_block(Plus(), rayleigh, squares);
  };
  add_up();
  // Scaling is exact, so it is skipped where nothing is near overflow or underflow.
  if (!(squares > 1e-40 && squares < 1e40)) {
    double largest = 0;
    FOR_EACH_ENTRY(i, step) largest = fmax(largest, fabs(power_image(&step, i, 1)));
    across_block(Larger(), largest);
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

// One launch: the block that finishes the product last goes on to test it.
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
  if (is_last) test_and_advance<Real>(step);
}

#define ITERATE(REAL, Real, Complex)                                               \
  KERNEL __launch_bounds__(BLOCK_THREADS)                                          \
      iterate_##REAL(const __grid_constant__ PowerStep step, ProductSplit split) { \
    iterate<Real>(step, split);                                                    \
  }
FOR_EACH_PRECISION(ITERATE)

// A long vector is tested by all blocks, in stages that are launched in turn. Each block leaves its
// sums, and at the next stage each adds up those of all.
KERNEL __launch_bounds__(BLOCK_THREADS)
    convergence_stage(const __grid_constant__ PowerConvergence job, int stage) {
  static_assert(MAX_CONVERGENCE_BLOCKS <= BLOCK_THREADS);
  const PowerStep *step = &job.step;
  ConvergenceSums *sums = job.sums;
  auto of_all = [](const double *of_blocks, auto combine) {
    double value = threadIdx.x < gridDim.x ? of_blocks[threadIdx.x] : 0;
    across_block(combine, value);
    return value;
  };
  auto leave = [&](double *of_blocks, auto combine, auto term) {
    double value = 0;
    _Pragma("unroll 4") FOR_EACH_ELEMENT(i, step->product.rows) value = combine(value, term(i));
    across_block(combine, value);
    if (threadIdx.x == 0) of_blocks[blockIdx.x] = value;
  };
  bool leads = blockIdx.x == 0 && threadIdx.x == 0;
  PowerState before = stage == 0 ? *step->state : sums->before;
  if (stage == 0 && leads) sums->before = before;
  if (before.finished != 0) return;
  if (stage == 0)
    return leave(sums->largest, Larger(), [&](int64_t i) { return fabs(power_image(step, i, 1)); });
  double scale = power_scale(of_all(sums->largest, Larger()));
  if (stage == 1) {
    leave(sums->rayleigh, Plus(),
          [&](int64_t i) { return power_image(step, i, scale) * power_vector(step, i); });
    return leave(sums->squares, Plus(), [&](int64_t i) {
      return power_image(step, i, scale) * power_image(step, i, scale);
    });
  }
  double rayleigh = of_all(sums->rayleigh, Plus());
  if (stage == 2) {
    leave(sums->misses, Plus(), [&](int64_t i) {
      return power_miss(step, i, scale, rayleigh) * power_miss(step, i, scale, rayleigh);
    });
    return leave(sums->moving, Larger(),
                 [&](int64_t i) { return (double)power_entry_moves(step, i, scale, rayleigh); });
  }
  PowerState state = power_measure(step, before, scale, rayleigh, of_all(sums->misses, Plus()));
  power_conclude(step, &state, of_all(sums->moving, Larger()) != 0);
  if (leads) *step->state = state;
  if (state.finished != 0) return;
  double norm = sqrt(of_all(sums->squares, Plus()));
  FOR_EACH_ELEMENT(i, step->product.rows) power_advance(step, i, scale, norm);
}
