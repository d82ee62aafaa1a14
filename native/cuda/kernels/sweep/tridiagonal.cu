// Tridiagonal systems by partition. Each thread eliminates all but the last row of its piece. The
// last rows form a smaller system, which a tile solves by cyclic reduction if it holds all of them.
#include "base/element.h"
#include "cuda/kernels/sweep/tile.cuh"

#define DEFINE_SOLVING(Real, Complex)                            \
  __device__ inline Complex operator-(Complex a, Complex b) {    \
    return {a.x - b.x, a.y - b.y};                               \
  }                                                              \
  __device__ inline Real inverse_of(Real a) {                    \
    return 1 / a;                                                \
  }                                                              \
  __device__ inline Complex inverse_of(Complex a) {              \
    const Real scale = 1 / (fabs(a.x) + fabs(a.y));              \
    a = times(a, scale);                                         \
    return times(conjugate(a), scale / (a.x * a.x + a.y * a.y)); \
  }
DEFINE_SOLVING(float, float2)
DEFINE_SOLVING(double, double2)

// x + left * (an earlier unknown) + right * (a later one) = side
template <typename T>
struct Equation {
  T left, right, side;

  __device__ static Equation of(T below, T diagonal, T above, T side) {
    const T inverse = inverse_of(diagonal);
    return {below * inverse, above * inverse, side * inverse};
  }
};

// Shows each thread's equation to the others. Those of pieces beyond the tile read as x = 0.
template <typename T>
struct Board {
  T *cells;

  __device__ void show(Equation<T> own) const {
    __syncthreads();
    cells[Piece<>::thread()] = own.left;
    cells[Piece<>::thread() + TILE_THREADS] = own.right;
    cells[Piece<>::thread() + 2 * TILE_THREADS] = own.side;
    __syncthreads();
  }

  __device__ Equation<T> at(int distance) const {
    if (threadIdx.y + distance >= blockDim.y) return {};
    const T *other = cells + Piece<>::thread() + distance * (int)blockDim.x;
    return {other[0], other[TILE_THREADS], other[2 * TILE_THREADS]};
  }
};

// Gives the solution as an equation's side.
template <typename T>
__device__ inline Equation<T> reduce_cyclically(Board<T> board, Equation<T> own) {
  for (int gap = 1; gap < blockDim.y; gap *= 2) {
    board.show(own);
    const Equation<T> up = board.at(-gap), down = board.at(gap);
    own = Equation<T>::of(
        T{} - own.left * up.left, T{1} - own.left * up.right - own.right * down.left,
        T{} - own.right * down.right, own.side - own.left * up.side - own.right * down.side);
  }
  return own;
}

// If lines are longer than a tile, it first `reduces` them, and is called again once those systems
// are solved.
template <typename T>
__device__ inline void solve_tile(const Tridiagonal &job, const SweepTiling &tiling, bool reduces,
                                  int64_t task, T *cells) {
  enum { LAST = PIECE_ROWS - 1 };
  const LineSweep &sweep = job.sweep;
  Piece<> piece(sweep, take_digit(&task, tiling.groups));
  // A piece's last row needs the next piece, so when reducing a tile's last piece only helps.
  piece.first_row = task * (blockDim.y - reduces) * PIECE_ROWS;
  const int64_t start = line_start(&sweep, piece.line);
  int64_t band_starts[BANDS];
  find_band_starts(&job, piece.line, band_starts);
  T bands[BANDS][PIECE_ROWS], sides[PIECE_ROWS];
  piece.load((const T *)sweep.in + start, sweep.inner, T{}, sides);
  UNROLL for (int k = 0; k < BANDS; k++)
      piece.load((const T *)job.bands[k].data + band_starts[k], job.bands[k].row_step,
                 k == DIAGONAL ? T{1} : T{}, bands[k]);
  piece.pass_on<false>(cells, sweep.inner, sides);
  UNROLL for (int k = 0; k < BANDS; k++)
      piece.pass_on<false>(cells, job.bands[k].row_step, bands[k]);
  const int rows_left = (int)clamp64(piece.length - piece.own_row(), 0, PIECE_ROWS + 1);
  if (piece.own_row() == 0) bands[BELOW][0] = T{};
  UNROLL for (int k = 0; k < PIECE_ROWS; k++) bands[ABOVE][k] =
      k == rows_left - 1 ? T{} : bands[ABOVE][k];

  // Each row in terms of the next, and of the last of the piece before.
  Equation<T> rows[LAST];
  rows[0] = Equation<T>::of(bands[BELOW][0], bands[DIAGONAL][0], bands[ABOVE][0], sides[0]);
  UNROLL for (int k = 1; k < LAST; k++) {
    const T below = bands[BELOW][k];
    rows[k] = Equation<T>::of(T{} - below * rows[k - 1].left,
                              bands[DIAGONAL][k] - below * rows[k - 1].right, bands[ABOVE][k],
                              sides[k] - below * rows[k - 1].side);
  }
  const LineSweep reduced = reduced_sweep(&sweep);
  const int64_t own_piece = piece.own_row() / PIECE_ROWS;
  T *in_reduced = (T *)sweep.work + line_start(&reduced, piece.line) + own_piece * sweep.inner;
  T before = {}, x = {};
  if (tiling.tiles == 1 || reduces) {
    const Board<T> board = {cells};
    Equation<T> first = rows[LAST - 1];
    UNROLL for (int k = LAST - 2; k >= 0; k--)
        first = {rows[k].left - rows[k].right * first.left, T{} - rows[k].right * first.right,
                 rows[k].side - rows[k].right * first.side};
    board.show(first);
    const Equation<T> up = rows[LAST - 1], down = board.at(1);
    const T below = bands[BELOW][LAST], above = bands[ABOVE][LAST];
    const T row[BANDS + 1] = {
        sides[LAST] - below * up.side - above * down.side, T{} - below * up.left,
        bands[DIAGONAL][LAST] - below * up.right - above * down.left, T{} - above * down.right};
    if (reduces) {
      UNROLL for (int k = 0; k <= BANDS; k++) {
        if (rows_left > 0 && threadIdx.y + 1 < blockDim.y)
          in_reduced[k * sweep_lines(&sweep) * reduced.length] = row[k];
      }
      return;
    }
    const Equation<T> solved =
        reduce_cyclically(board, Equation<T>::of(row[1], row[2], row[3], row[0]));
    board.show(solved);
    x = solved.side;
    before = board.at(-1).side;
    __syncthreads();
  } else if (rows_left > 0) {
    x = *in_reduced;
    if (own_piece > 0) before = in_reduced[-sweep.inner];
  }
  sides[LAST] = x;
  UNROLL for (int k = LAST - 1; k >= 0; k--) sides[k] =
      rows[k].side - rows[k].left * before - rows[k].right * sides[k + 1];
  piece.store(cells, (T *)sweep.out + start, sweep.inner, sides);
}

#define DEFINE_TRIDIAGONAL(DTYPE, T)                                                   \
  extern "C" __global__ void __launch_bounds__(TILE_THREADS, sizeof(T) > 8   ? 1       \
                                                             : sizeof(T) > 4 ? 2       \
                                                                             : 3)      \
      tridiagonal_##DTYPE(const __grid_constant__ Tridiagonal job, SweepTiling tiling, \
                          bool reduces, int64_t tasks) {                               \
    __shared__ T cells[TILE_CELLS];                                                    \
    for (int64_t task = blockIdx.x; task < tasks; task += gridDim.x) {                 \
      solve_tile(job, tiling, reduces, task, cells);                                   \
      __syncthreads();                                                                 \
    }                                                                                  \
  }
DEFINE_TRIDIAGONAL(FLOAT32, float)
DEFINE_TRIDIAGONAL(FLOAT64, double)
DEFINE_TRIDIAGONAL(COMPLEX64, float2)
DEFINE_TRIDIAGONAL(COMPLEX128, double2)
