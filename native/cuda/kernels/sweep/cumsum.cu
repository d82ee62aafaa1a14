// Running sums. A block goes along its part of some lines a tile at a time, and carries their
// totals.
#include "cuda/kernels/overlap.cuh"
#include "cuda/kernels/sweep/tile.cuh"

// Gives `total` plus the earlier pieces' values, and then adds those of all pieces to it.
template <typename Piece>
__device__ inline double sum_before(double value, double &total) {
  __shared__ double of_runs[TILE_THREADS];
  const unsigned run = Piece::run();
  const unsigned place = threadIdx.y & (run - 1);
  for (unsigned gap = 1; gap < run; gap *= 2) {
    const double earlier = __shfl_up_sync(~0U, value, gap * Piece::columns());
    if (place >= gap) value += earlier;
  }
  double before = __shfl_up_sync(~0U, value, Piece::columns() % WARP);
  before = place ? before : 0;
  double *line = of_runs + Piece::thread() - threadIdx.y * Piece::columns();
  __syncthreads();
  if (place == run - 1) line[(threadIdx.y - place) * Piece::columns()] = value;
  __syncthreads();
  _Pragma("unroll 8") for (unsigned first = 0; first < blockDim.y; first += run) {
    if (first == threadIdx.y - place) before += total;
    total += line[first * Piece::columns()];
  }
  return before;
}

// With SUMS_PARTS it leaves only each part's total, in the work area.
template <bool SUMS_PARTS, typename T, typename Piece>
__device__ inline void add_up_part(const LineSweep &job, Piece piece, int64_t step, int64_t part,
                                   int parts, int64_t turns, T *cells) {
  const int tile_rows = blockDim.y * PIECE_ROWS;
  const int64_t start = line_start(&job, piece.line);
  const int64_t end = min64((part + 1) * turns * tile_rows, job.length);
  double *totals = (double *)job.work + piece.line * parts;
  piece.first_row = part * turns * tile_rows;
  T ahead[PIECE_ROWS];
  piece.load((const T *)job.in + start, step, T{}, ahead);
  double own = 0;
  double carried = 0;
  if (!SUMS_PARTS && part > 0) {
    _Pragma("unroll 4") for (int earlier = threadIdx.y; earlier < part; earlier += blockDim.y)
        own += totals[earlier];
    sum_before<Piece>(own, carried);
  }
  for (Piece next = piece; piece.first_row < end; piece = next) {
    T rows[PIECE_ROWS];
    UNROLL for (int k = 0; k < PIECE_ROWS; k++) rows[k] = ahead[k];
    next.first_row += tile_rows;
    if (next.first_row < end) next.load((const T *)job.in + start, step, T{}, ahead);
    if (!SUMS_PARTS) piece.template pass_on<false>(cells, step, rows);
    own = SUMS_PARTS ? own : 0;
    UNROLL for (int k = 0; k < PIECE_ROWS; k++) own += rows[k];
    if (SUMS_PARTS) continue;
    double sum = sum_before<Piece>(own, carried);
    UNROLL for (int k = 0; k < PIECE_ROWS; k++) rows[k] = (T)(sum += rows[k]);
    piece.store(cells, (T *)job.out + start, step, rows);
  }
  if (!SUMS_PARTS) return;
  sum_before<Piece>(own, carried);
  if (threadIdx.y == 0 && piece.length) totals[part] = carried;
}

template <typename T, bool SUMS_PARTS>
__device__ inline void add_up(const LineSweep &job, int64_t groups, int parts, int64_t turns) {
  __shared__ T cells[SUMS_PARTS ? 1 : TILE_CELLS];
  await_earlier_kernel();
  if (SUMS_PARTS) admit_later_kernel();
  for (int64_t task = blockIdx.x; task < parts * groups; task += gridDim.x) {
    // The second pass starts with what the first has left in the cache.
    int64_t part = SUMS_PARTS ? parts * groups - 1 - task : task;
    const int64_t group = take_digit(&part, groups);
    if (job.inner == 1 && blockDim.y >= WARP) {
      add_up_part<SUMS_PARTS>(job, Piece<true>(job, group), 1, part, parts, turns, cells);
    } else {
      add_up_part<SUMS_PARTS>(job, Piece<>(job, group), job.inner, part, parts, turns, cells);
    }
  }
}

#define DEFINE_CUMSUM(name, T, SUMS_PARTS)                                       \
  extern "C" __global__ void __launch_bounds__(TILE_THREADS, SUMS_PARTS ? 4 : 3) \
      name(LineSweep job, int64_t groups, int parts, int64_t turns) {            \
    add_up<T, SUMS_PARTS>(job, groups, parts, turns);                            \
  }
DEFINE_CUMSUM(cumsum_FLOAT32, float, false)
DEFINE_CUMSUM(cumsum_FLOAT64, double, false)
DEFINE_CUMSUM(cumsum_parts_FLOAT32, float, true)
DEFINE_CUMSUM(cumsum_parts_FLOAT64, double, true)
