#include "cuda/launch.cuh"

namespace {

// An operation loads all of a thread's elements before it stores any, to keep loads in flight.
template <typename Word>
struct Move {
  using Value = Word;
  static __device__ Value load(const Remap &remap, int64_t from, int64_t) {
    return ((const Word *)remap.from)[from];
  }
  static __device__ void store(const Remap &remap, int64_t to, Value value) {
    ((Word *)remap.to)[to] = value;
  }
};

template <typename Complex, typename Factor>
struct Multiply : Move<Complex> {
  static __device__ Complex load(const Remap &remap, int64_t from, int64_t to) {
    Factor factor = times(((const Factor *)remap.from)[from], (decltype(Complex::x))remap.scale);
    return times(((const Complex *)remap.to)[to], factor);
  }
};

struct Convert {
  using Value = Element;
  static __device__ Value load(const Remap &remap, int64_t from, int64_t) {
    return element_load(remap.from, remap.from_type, from);
  }
  static __device__ void store(const Remap &remap, int64_t to, Value value) {
    remap_put(&remap, remap.effect, remap.from_type, remap.to_type, value, to);
  }
};

constexpr int PER_THREAD = 4;

__device__ __noinline__ void remap_edge(const Remap &remap, RemapRow row, int64_t first,
                                        int64_t end, int stride) {
  for (int64_t column = first; column < end; column += stride) remap_element(&remap, row, column);
}

template <typename Operation>
__global__ void remap_segments(const __grid_constant__ Remap remap, RowSplit split) {
  for_each_segment(split, [&](Segment segment) {
    RemapRow row = remap_row(&remap, segment.row);
    RemapRun run = remap_run(&remap, row, segment.first, segment.end);
    int count = (int)run.count;
    for (int start = segment.lane; start < count; start += PER_THREAD * split.lanes) {
      typename Operation::Value values[PER_THREAD] = {};
      UNROLL for (int k = 0; k < PER_THREAD; k++) {
        int i = start + k * split.lanes;
        if (i < count)
          values[k] =
              Operation::load(remap, run.from + i * run.from_step, run.to + i * run.to_step);
      }
      UNROLL for (int k = 0; k < PER_THREAD; k++) {
        int i = start + k * split.lanes;
        if (i < count) Operation::store(remap, run.to + i * run.to_step, values[k]);
      }
    }
    if (segment.first + count < segment.end)
      remap_edge(remap, row, segment.first + count + segment.lane, segment.end, split.lanes);
  });
}

using RemapKernel = void (*)(Remap, RowSplit);

RemapKernel choose_kernel(const Remap *remap) {
  if (remap_only_moves(remap)) {
    int64_t size = dtype_bytes(remap->to_type);
    return size == 16  ? remap_segments<Move<double2>>
           : size == 8 ? remap_segments<Move<double>>
                       : remap_segments<Move<float>>;
  }
  bool spectrum = remap->effect == REMAP_MULTIPLY && !remap->conjugates &&
                  remap->to_type == dtype_complex(remap->from_type);
  const RemapKernel by_factor_type[] = {
      remap_segments<Multiply<float2, float>>, remap_segments<Multiply<double2, double>>,
      remap_segments<Multiply<float2, float2>>, remap_segments<Multiply<double2, double2>>};
  return spectrum ? by_factor_type[remap->from_type] : remap_segments<Convert>;
}

__global__ void take_elements(const __grid_constant__ Take take) {
  FOR_EACH_ELEMENT(i, take.count) take_element(&take, i);
}

__global__ void set_seed(Reseed job) {
  reseed(&job);
}

}  // namespace

bool gpu_remap(Backend *backend, const Remap *remap, Error *error) {
  int64_t rows = remap_rows(remap);
  int64_t length = remap->axes[remap->rank - 1].length;
  // Finding a row is costly, so a large job gives each thread more of one.
  RowSplit split = split_rows(rows, length, power_of_two_from(divide_up(length, 2), WARP),
                              rows * length > MIB ? 2 * PER_THREAD : 2);
  return launch(backend, split.threads(), error, choose_kernel(remap), *remap, split);
}

bool gpu_take(Backend *backend, const Take *take, Error *error) {
  return launch(backend, take->count, error, take_elements, *take);
}

bool gpu_reseed(Backend *backend, const Reseed *job, Error *error) {
  return launch_blocks(backend, 1, 1, error, set_seed, *job);
}

cudaError_t gpu_probe_kernels(void) {
  cudaFuncAttributes attributes;
  return cudaFuncGetAttributes(&attributes, take_elements);
}
