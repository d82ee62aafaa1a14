// The fixed part of a formula's kernels, which NVRTC compiles. Generated source defines a class F:
//
//   Index, REDUCTIONS, DEPTH   the type of flat indices, and two counts
//   F(arguments, tables)       computes the uniform values
//   start(), stop()            before and after a block's elements
//   Index locate(visit)        the element that a visit meets
//   Loaded load(i)             reads the arrays that have the formula's own shape
//   element(i, loaded, position, partials)
//   reduction(r), finish(output, partials)
#pragma once

#include "base/boundary.h"
#include "formula/operations.h"

#define AS_TEMPLATE(name, text, count, expression)       \
  template <typename T>                                  \
  __device__ inline T op_##name(T a, T b = 0, T c = 0) { \
    return (T)(expression);                              \
  }
FORMULA_OPERATIONS(AS_TEMPLATE)

__device__ inline unsigned thread_in_block() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

// Adds one axis to a flat offset, which stays negative once it has met a zero.
template <Boundary BOUNDARY>
__device__ inline int64_t neighbour(int64_t offset, int64_t index, int64_t length) {
  index = boundary_source(BOUNDARY, index, length);
  return offset < 0 || index < 0 ? OUTSIDE : offset * length + index;
}

// Visits first, first + step, ... below end. Loads are issued DEPTH at a time, ahead of the stores
// that the compiler could not move them past.
template <typename F, typename Index = typename F::Index>
__device__ inline void visit(F &f, Index first, Index end, Index step, Index base, Index stride,
                             Partial *partials) {
  Index at = first;
  _Pragma("unroll 1") for (; F::DEPTH > 1 && at + (F::DEPTH - 1) * step < end;
                           at += F::DEPTH * step) {
    typename F::Loaded loaded[F::DEPTH];
    UNROLL for (int k = 0; k < F::DEPTH; k++) loaded[k] =
        f.load(f.locate(base + (at + k * step) * stride));
    UNROLL for (int k = 0; k < F::DEPTH; k++) f.element(
        f.locate(base + (at + k * step) * stride), loaded[k], (double)(at + k * step), partials);
  }
  _Pragma("unroll 1") for (; at < end; at += step) {
    Index i = f.locate(base + at * stride);
    f.element(i, f.load(i), (double)at, partials);
  }
}

// Combines along threadIdx.y, in a fixed order, into the threads with y = 0.
template <typename F>
__device__ inline void combine_rows(Partial *partials) {
  __shared__ Partial shared[FORMULA_THREADS];
  unsigned thread = thread_in_block();
  UNROLL for (int r = 0; r < F::REDUCTIONS; r++) {
    for (unsigned half = blockDim.y / 2; half > 0; half /= 2) {
      if (threadIdx.y >= half && threadIdx.y < 2 * half) shared[thread] = partials[r];
      __syncthreads();
      if (threadIdx.y < half)
        partials[r] =
            partial_combine(F::reduction(r), partials[r], shared[thread + half * blockDim.x]);
    }
    __syncthreads();
  }
}

// With reductions, a block's x, y and z run along inner, length and outer.
template <typename F>
__device__ inline void run_elements(const FormulaArguments &a, const void *tables) {
  using Index = typename F::Index;
  F f(a, tables);
  f.start();
  if constexpr (F::REDUCTIONS == 0) {
    visit<F, Index>(f, (Index)blockIdx.x * FORMULA_THREADS + threadIdx.x, a.length,
                    (Index)gridDim.x * FORMULA_THREADS, 0, 1, nullptr);
  } else {
    int64_t columns = quotient(a.inner + blockDim.x - 1, blockDim.x);
    int64_t tasks = quotient(a.outer + blockDim.z - 1, blockDim.z) * a.parts * columns;
    for (int64_t task = blockIdx.x; task < tasks; task += gridDim.x) {
      int64_t outer = task;
      int64_t inner = take_digit(&outer, columns) * blockDim.x + threadIdx.x;
      int64_t part = take_digit(&outer, a.parts);
      outer = outer * blockDim.z + threadIdx.z;
      bool exists = inner < a.inner && outer < a.outer;
      Partial partials[F::REDUCTIONS];
      UNROLL for (int r = 0; r < F::REDUCTIONS; r++) partials[r] = partial_of(0, -1);
      if (exists) {
        visit<F, Index>(f, part * a.part_length + threadIdx.y,
                        min64((part + 1) * a.part_length, a.length), blockDim.y,
                        outer * a.length * a.inner + inner, a.inner, partials);
      }
      combine_rows<F>(partials);
      bool holds_result = exists && threadIdx.y == 0;
      if (holds_result && a.partials) {
        UNROLL for (int r = 0; r < F::REDUCTIONS; r++) {
          a.partials[((r * a.parts + part) * a.outer + outer) * a.inner + inner] = partials[r];
        }
      } else if (holds_result) {
        f.finish(outer * a.inner + inner, partials);
      }
    }
  }
  f.stop();
}

// A block's x runs along the outputs, and its y along the parts.
template <typename F>
__device__ inline void run_finish(const FormulaArguments &a, const void *tables) {
  if constexpr (F::REDUCTIONS > 0) {
    const F f(a, tables);
    int64_t outputs = a.partials ? a.outer * a.inner : 0;
    for (int64_t first = (int64_t)blockIdx.x * blockDim.x; first < outputs;
         first += (int64_t)gridDim.x * blockDim.x) {
      int64_t output = first + threadIdx.x;
      Partial partials[F::REDUCTIONS];
      UNROLL for (int r = 0; r < F::REDUCTIONS; r++) {
        partials[r] = partial_of(0, -1);
        _Pragma("unroll 8") for (int64_t part = threadIdx.y; output < outputs && part < a.parts;
                                 part += blockDim.y) {
          partials[r] = partial_combine(F::reduction(r), partials[r],
                                        a.partials[(r * a.parts + part) * outputs + output]);
        }
      }
      combine_rows<F>(partials);
      if (output < outputs && threadIdx.y == 0) f.finish(output, partials);
    }
  }
  if (a.random && blockIdx.x == 0 && threadIdx.x == 0 && threadIdx.y == 0) a.random->runs++;
}
