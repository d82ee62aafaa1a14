// Products of a dense matrix with a stack of vectors. Both pass through shared memory: each warp
// has a tile of the matrix, and the block a chunk of the vectors. Sums are added in a fixed order,
// so results repeat bit for bit.
//
// A complex matrix is taken as a real one with twice the columns.
#include "cuda/kernels/async_copy.cuh"
#include "cuda/kernels/product.cuh"
#include "cuda/kernels/tensor_core.cuh"

// A warp's lanes are 8 groups along the outputs, by 4 along the inputs. In a step each lane takes
// OUTPUTS outputs and two packets of inputs.
template <typename Real, typename Complex, int WIDTH, bool TRANSPOSED>
struct StackTile {
  static constexpr int PACK = Packet<Real>::SIZE, OUTPUTS = 4, STEP = 8 * PACK;
  static constexpr bool USES_CORES = TYPE_OF<Real> == FLOAT64;
  // Where the bits of `t` lie in a lane's number. Shared memory is fastest if neighbours read the
  // same.
  static constexpr int T_SHIFT = USES_CORES ? 0 : 3;
  static constexpr int ROWS = TRANSPOSED ? STEP : WARP, COLUMNS = TRANSPOSED ? WARP : STEP;
  using Tile = Real[ROWS][COLUMNS];
  using Entries = Real[OUTPUTS][2 * PACK];
  using Chunk = Real[WIDTH][STACK_PITCH(TYPE_OF<Real>)];
  using Results = Real[WIDTH][STACK_THREADS];
  static_assert(sizeof(Results) <= 2 * sizeof(Chunk), "the results take the chunks' place");
  static_assert(sizeof(Tile) * STACK_THREADS / WARP == STACK_TILES_BYTES);

  const Product &product;
  const StackSizes &sizes;
  const int64_t first_output, first_vector, begin, end;
  const int outputs = (int)min64(sizes.outputs - first_output, STACK_THREADS);
  const int vectors = (int)min64(sizes.vectors - first_vector, WIDTH);
  const int before_warp = threadIdx.x / WARP * WARP;
  const int t = (threadIdx.x >> T_SHIFT) % 4;
  const int g = threadIdx.x % (1 << T_SHIFT) + (threadIdx.x % WARP / (4 << T_SHIFT) << T_SHIFT);
  Real sums[OUTPUTS][USES_CORES ? 1 : WIDTH] = {};
  double2 core_sums[OUTPUTS][USES_CORES ? WIDTH / 8 : 1] = {};

  // Within the warp.
  __device__ __forceinline__ int output_of(int r) const {
    return TRANSPOSED ? (r / PACK * 8 + g) * PACK + r % PACK : r * 8 + g % 2 * 4 + g / 2;
  }

  // Within the step.
  __device__ __forceinline__ int input_of(int d) const {
    return (d / PACK * 4 + t) * PACK + d % PACK;
  }

  // Each row has its own order of packets, so that the lanes' reads do not meet in a bank. Gaps
  // between the rows would do that too, but slow the copies by a tenth.
  static __device__ __forceinline__ Real *cell(Tile &tile, unsigned row, unsigned column) {
    return &tile[row][column ^ (row & (!TRANSPOSED ? 7 : USES_CORES ? 6 : 0)) * PACK];
  }

  __device__ __forceinline__ void fetch(Tile &tile, int64_t input) const {
    using Part = Window<Real, ROWS, COLUMNS, WARP, !TRANSPOSED>;
    const Real *matrix = (const Real *)product.matrix;
    const int64_t output = first_output + before_warp;
    const int own = outputs - before_warp, inputs = (int)min64(end - input, STEP);
    const Part part =
        TRANSPOSED ? Part{matrix + input * sizes.outputs + output, sizes.outputs, inputs, own}
                   : Part{matrix + output * sizes.inputs + input, sizes.inputs, own, inputs};
    part.start_copies([&](int row, int column) { return cell(tile, row, column); });
  }

  __device__ __forceinline__ void read(Tile &tile, Entries &entries) const {
    UNROLL for (int r = 0; r < OUTPUTS; r += TRANSPOSED ? PACK : 1) {
      UNROLL for (int d = 0; d < 2 * PACK; d += TRANSPOSED ? 1 : PACK) {
        const auto packet =
            *(const Packet<Real> *)(TRANSPOSED ? cell(tile, input_of(d), output_of(r))
                                               : cell(tile, output_of(r), input_of(d)));
        UNROLL for (int i = 0; i < PACK; i++)
            entries[r + (TRANSPOSED ? i : 0)][d + (TRANSPOSED ? 0 : i)] = packet.items[i];
      }
    }
  }

  // Along rows the two real vectors give the product's two parts, and down columns they are x's.
  __device__ __forceinline__ void fetch_complex(Chunk &chunk, int64_t input) const {
    constexpr int EACH = TRANSPOSED ? 1 : 2, ACROSS = STACK_CHUNK / EACH;
    const int i = threadIdx.x % ACROSS * EACH;
    _Pragma("unroll 4") for (int v = threadIdx.x / ACROSS * 2; v < vectors;
                             v += STACK_THREADS / ACROSS * 2) {
      const int64_t at = ((first_vector + v) / 2 * sizes.inputs + input + i) / EACH;
      const Complex x = input + i < end ? __ldg((const Complex *)product.x + at) : Complex{};
      chunk[v][i] = x.x;
      chunk[v + 1][i] = x.y;
      if (!TRANSPOSED) chunk[v][i + 1] = -x.y;
      if (!TRANSPOSED) chunk[v + 1][i + 1] = x.x;
    }
  }

  // The sums of vectors past the last are dropped.
  __device__ __forceinline__ void fetch(Chunk &chunk, int64_t input) const {
    if (dtype_is_complex(product.dtype)) return fetch_complex(chunk, input);
    const Real *corner = (const Real *)product.x + first_vector * sizes.inputs + input;
    const Window<Real, WIDTH, STACK_CHUNK, STACK_THREADS> part = {
        corner, sizes.inputs, vectors, (int)min64(end - input, STACK_CHUNK)};
    part.start_copies([&](int vector, int i) { return &chunk[vector][i]; });
  }

  __device__ __forceinline__ void add(const Entries &entries, const Chunk &chunk, int input) {
    UNROLL for (int d = 0; d < 2 * PACK; d += PACK) {
      UNROLL for (int v = 0; v < WIDTH; v += USES_CORES ? 8 : 1) {
        const auto x = *(const Packet<Real> *)&chunk[v + (USES_CORES ? g : 0)][input + input_of(d)];
        if constexpr (USES_CORES) {
          UNROLL for (int r = 0; r < OUTPUTS; r += 2)
              add_16x8x8(core_sums[r][v / 8], core_sums[r + 1][v / 8], entries[r] + d,
                         entries[r + 1] + d, x.items);
        } else {
          UNROLL for (int i = 0; i < PACK * OUTPUTS; i++) sums[i % OUTPUTS][v] +=
              entries[i % OUTPUTS][d + i / OUTPUTS] * x.items[i / OUTPUTS];
        }
      }
    }
  }

  __device__ __forceinline__ void put_sums(Results &results) const {
    UNROLL for (int v = 0; v < WIDTH; v += USES_CORES ? 8 : 1) {
      if constexpr (USES_CORES) {
        UNROLL for (int r = 0; r < OUTPUTS; r++) {
          results[v + 2 * t][before_warp + output_of(r)] = core_sums[r][v / 8].x;
          results[v + 2 * t + 1][before_warp + output_of(r)] = core_sums[r][v / 8].y;
        }
      } else {
        // The four lanes swap sums, so that lane t ends with all of output t.
        auto half = [&](int bit, Real lower, Real upper) {
          return (t & bit ? upper : lower) + of_other_lane(t & bit ? lower : upper, bit << T_SHIFT);
        };
        results[v][before_warp + output_of(t)] =
            half(2, half(1, sums[0][v], sums[1][v]), half(1, sums[2][v], sums[3][v]));
      }
    }
  }

  __device__ __forceinline__ void emit_all(const Results &results, const ProductSplit &split,
                                           int64_t part) const {
    const int parts = dtype_parts(product.dtype), each = TRANSPOSED ? parts : 1;
    const int o = threadIdx.x * each;
    const int64_t step = product_outputs(&product);
    int64_t index = first_vector / parts * step + first_output / each + threadIdx.x;
    _Pragma("unroll 1") for (int v = 0; o < outputs && v < vectors; v += parts, index += step) {
      if (parts == 1) {
        emit(product, split, part, index, results[v][o]);
        continue;
      }
      Complex sum = {results[v][o], results[v + 1][o]};
      if (TRANSPOSED)
        sum += times(Complex{-results[v + 1][o + 1], results[v][o + 1]},
                     Real(product.conjugated ? -1 : 1));
      emit(product, split, part, index, sum);
    }
  }

  __device__ __forceinline__ void run(const ProductSplit &split, int64_t part) {
    Chunk *chunks = launch_memory<Chunk>();
    Tile &tile = ((Tile *)(chunks + 2))[threadIdx.x / WARP];
    const bool has_outputs = before_warp < outputs;
    // The first turn only fetches.
    _Pragma("unroll 1") for (int64_t input = begin - STEP; input < end; input += STEP) {
      const unsigned place = (unsigned)(input - begin) % (2 * STACK_CHUNK);
      __pipeline_wait_prior(0);
      if (input < begin || place % STACK_CHUNK == 0) {
        const int64_t coming = input < begin ? begin : input + STACK_CHUNK;
        __syncthreads();
        if (coming < end) fetch(chunks[place == 0], coming);
      }
      Entries entries;
      __syncwarp();
      read(tile, entries);
      __syncwarp();
      if (has_outputs && input + STEP < end) fetch(tile, input + STEP);
      __pipeline_commit();
      if (has_outputs && input >= begin)
        add(entries, chunks[place / STACK_CHUNK], place % STACK_CHUNK);
    }
    __syncthreads();
    put_sums(*launch_memory<Results>());
    __syncthreads();
    emit_all(*launch_memory<Results>(), split, part);
  }
};

// Blocks that follow one another take the same entries, which the later ones find in the cache.
template <typename Real, typename Complex, int WIDTH, bool TRANSPOSED>
__device__ __forceinline__ void multiply_stack(const Product &product, const StackSizes &sizes,
                                               const ProductSplit &split) {
  for_each_task(split, [&](int64_t part, int64_t block) {
    const int64_t group = take_digit(&block, divide_up(sizes.vectors, WIDTH));
    const int64_t begin = part * split.part_length;
    StackTile<Real, Complex, WIDTH, TRANSPOSED>{
        product,       sizes, block * STACK_THREADS,
        group * WIDTH, begin, min64(begin + split.part_length, sizes.inputs)}
        .run(split, part);
  });
}

#define STACK_KERNEL(name, REAL, Real, Complex, WIDE, TRANSPOSED)                        \
  KERNEL __launch_bounds__(STACK_THREADS, STACK_SHARERS(REAL, WIDE))                     \
      name##_##REAL(const __grid_constant__ Product product,                             \
                    const __grid_constant__ StackSizes sizes, ProductSplit split) {      \
    multiply_stack<Real, Complex, STACK_WIDTH(WIDE), TRANSPOSED>(product, sizes, split); \
  }
#define STACK(REAL, Real, Complex)                               \
  STACK_KERNEL(narrow_rows, REAL, Real, Complex, false, false)   \
  STACK_KERNEL(narrow_columns, REAL, Real, Complex, false, true) \
  STACK_KERNEL(wide_rows, REAL, Real, Complex, true, false)      \
  STACK_KERNEL(wide_columns, REAL, Real, Complex, true, true)
FOR_EACH_PRECISION(STACK)
