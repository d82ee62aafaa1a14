// A thread's piece of a line, and how it moves between memory, registers and the other pieces.
#pragma once

#include "command/sweep/tiling.h"
#include "cuda/kernels/arithmetic.cuh"

// One spare cell after each piece keeps the banks apart.
enum { TILE_CELLS = TILE_THREADS * (PIECE_ROWS + 1) };

// A block's x runs along the columns, y along the pieces, and z along further lines.
// IS_ROW says that a warp has one line, whose elements are neighbours. That saves much arithmetic.
template <bool IS_ROW = false>
struct Piece {
  int64_t line, first_row;  // of its tile
  int64_t length;           // 0 if there is no such line

  __device__ Piece(const LineSweep &sweep, int64_t group) {
    line = (group * blockDim.z + threadIdx.z) * columns() + threadIdx.x;
    length = line < sweep_lines(&sweep) ? sweep.length : 0;
    line = length ? line : 0;
  }

  __device__ static unsigned columns() {
    return IS_ROW ? 1 : blockDim.x;
  }

  __device__ static int thread() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * columns() + threadIdx.x;
  }

  __device__ int64_t own_row() const {
    return first_row + threadIdx.y * PIECE_ROWS;
  }

  // The pieces of a line that lie in one warp.
  __device__ static unsigned run() {
    return IS_ROW ? WARP : min(blockDim.y, max(WARP >> (__ffs(columns()) - 1), 1));
  }

  // Where columns are few, a warp's threads take neighbouring rows, and pass them on through shared
  // memory.
  template <typename T>
  __device__ static bool interleaves(int64_t step) {
    return (IS_ROW || blockDim.y > 1) && columns() * sizeof(T) < SECTOR_BYTES && step != 0 &&
           step * sizeof(T) < 2 * SECTOR_BYTES;
  }

  // Counted from the tile's first.
  __device__ static int first_moved_row(bool interleaved) {
    return threadIdx.y * PIECE_ROWS -
           (interleaved ? (threadIdx.y & (run() - 1)) * (PIECE_ROWS - 1) : 0);
  }

  // Calls move(k, offset) for each of the rows that this thread moves, if they exist.
  template <typename T, typename Move>
  __device__ void for_rows(int64_t step, Move move) const {
    const int gap = interleaves<T>(step) ? run() : 1;
    const int64_t row = first_row + first_moved_row(gap > 1);
    const int left = (int)clamp64(length - row, 0, TILE_THREADS * PIECE_ROWS);
    int64_t offset = row * step;
    UNROLL for (int k = 0; k < PIECE_ROWS; k++, offset += gap * step) {
      if (k * gap < left) move(k, offset);
    }
  }

  template <typename T>
  __device__ void load(const T *from, int64_t step, T beyond, T (&rows)[PIECE_ROWS]) const {
    UNROLL for (int k = 0; k < PIECE_ROWS; k++) rows[k] = beyond;
    for_rows<T>(step, [&](int k, int64_t offset) { rows[k] = from[offset]; });
  }

  // From the rows that a thread has loaded to its own, or with IS_BACK the other way.
  template <bool IS_BACK, typename T>
  __device__ static void pass_on(T *cells, int64_t step, T (&rows)[PIECE_ROWS]) {
    if (!interleaves<T>(step)) return;
    auto cell = [&](int k, bool is_own) -> T & {
      const unsigned row = threadIdx.z * blockDim.y * PIECE_ROWS + first_moved_row(!is_own) +
                           k * (is_own ? 1 : run());
      return cells[(row + row / PIECE_ROWS) * columns() + threadIdx.x];
    };
    UNROLL for (int k = 0; k < PIECE_ROWS; k++) cell(k, IS_BACK) = rows[k];
    __syncwarp();
    UNROLL for (int k = 0; k < PIECE_ROWS; k++) rows[k] = cell(k, !IS_BACK);
    __syncwarp();
  }

  template <typename T>
  __device__ void store(T *cells, T *to, int64_t step, T (&rows)[PIECE_ROWS]) const {
    pass_on<true>(cells, step, rows);
    for_rows<T>(step, [&](int k, int64_t offset) { to[offset] = rows[k]; });
  }
};
