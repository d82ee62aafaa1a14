// What cuFFT leaves undone: scaling, and making a half spectrum Hermitian.
#include "cuda/kernels/walk.cuh"

// The row whose frequencies are the negatives of this one's.
__device__ int64_t mirror_row(const HalfSpectra &shape, int64_t row) {
  int64_t plane = quotient(row, shape.plane_rows);
  int64_t y = row - plane * shape.plane_rows;
  int64_t z = plane - quotient(plane, shape.planes) * shape.planes;
  return (plane - z + (z ? shape.planes - z : 0)) * shape.plane_rows +
         (y ? shape.plane_rows - y : 0);
}

// Bins 0 and n/2 hold both members of each conjugate pair. One thread writes both, so this is safe
// in place.
template <typename Complex>
__device__ __forceinline__ void make_hermitian(const HalfSpectra &shape, const Complex *from,
                                               Complex *to, decltype(Complex::x) scale) {
  int64_t width = !shape.edges_only ? shape.bins : shape.nyquist ? 2 : 1;
  FOR_EACH_ELEMENT(i, shape.rows * width) {
    int64_t row = quotient(i, width);
    int64_t bin = (i - row * width) * (shape.edges_only ? shape.nyquist : 1);
    int64_t here = row * shape.bins + bin;
    if (bin != 0 && bin != shape.nyquist) {
      to[here] = times(from[here], scale);
      continue;
    }
    int64_t there = mirror_row(shape, row) * shape.bins + bin;
    if (here == there) {
      to[here] = {from[here].x * scale, 0};
    } else if (here < there) {
      Complex a = times(from[here], scale / 2);
      Complex b = times(from[there], scale / 2);
      to[here] = {a.x + b.x, a.y - b.y};
      to[there] = {a.x + b.x, b.y - a.y};
    }
  }
}

#define SPECTRUM_KERNELS(REAL, Real, Complex)                                       \
  KERNEL scale_##REAL(Complex *data, int64_t count, double scale) {                 \
    FOR_EACH_ELEMENT(i, count) data[i] = times(data[i], (Real)scale);               \
  }                                                                                 \
  KERNEL make_hermitian_##REAL(HalfSpectra shape, const Complex *from, Complex *to, \
                               double scale) {                                      \
    make_hermitian(shape, from, to, (Real)scale);                                   \
  }
FOR_EACH_PRECISION(SPECTRUM_KERNELS)
