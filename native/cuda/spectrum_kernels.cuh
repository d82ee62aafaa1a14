// What cuFFT leaves undone: scaling, and making a half spectrum Hermitian.
#include "cuda/launch.cuh"

namespace {

template <typename Complex>
__global__ void scale_elements(Complex *data, int64_t count, decltype(Complex::x) scale) {
  FOR_EACH_ELEMENT(i, count) data[i] = times(data[i], scale);
}

struct HalfSpectra {
  int64_t rows;                // over the whole batch
  int64_t planes, plane_rows;  // the lengths before the last
  int64_t bins, nyquist;       // nyquist is 0 for an odd length
};

// The row whose frequencies are the negatives of this one's.
__device__ int64_t mirror_row(const HalfSpectra &shape, int64_t row) {
  int64_t plane = quotient(row, shape.plane_rows);
  int64_t y = row - plane * shape.plane_rows;
  int64_t z = plane - quotient(plane, shape.planes) * shape.planes;
  return (plane - z + (z ? shape.planes - z : 0)) * shape.plane_rows +
         (y ? shape.plane_rows - y : 0);
}

// Bins 0 and n/2 hold both members of each conjugate pair. One thread writes both, so this is safe
// in place. With `edges_only`, the threads cover just those bins.
template <typename Complex>
__global__ void make_hermitian(HalfSpectra shape, bool edges_only, const Complex *from, Complex *to,
                               decltype(Complex::x) scale) {
  int64_t width = !edges_only ? shape.bins : shape.nyquist ? 2 : 1;
  FOR_EACH_ELEMENT(i, shape.rows * width) {
    int64_t row = quotient(i, width);
    int64_t bin = (i - row * width) * (edges_only ? shape.nyquist : 1);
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

template <typename Complex>
bool launch_hermitian(Backend *backend, const FftPass *pass, const void *from, void *to,
                      double scale, Error *error) {
  int64_t length = pass->lengths[pass->rank - 1];
  HalfSpectra shape = {pass->outer * pass_points(pass) / length,
                       pass->rank > 2 ? pass->lengths[pass->rank - 3] : 1,
                       pass->rank > 1 ? pass->lengths[pass->rank - 2] : 1, length / 2 + 1,
                       length % 2 ? 0 : length / 2};
  bool edges_only = from == to && scale == 1;
  return launch(backend, shape.rows * (edges_only ? 2 : shape.bins), error, make_hermitian<Complex>,
                shape, edges_only, (const Complex *)from, (Complex *)to, scale);
}

}  // namespace

bool gpu_scale(Backend *backend, DType precision, void *complex, int64_t count, double scale,
               Error *error) {
  return precision == FLOAT64 ? launch(backend, count, error, scale_elements<double2>,
                                       (double2 *)complex, count, scale)
                              : launch(backend, count, error, scale_elements<float2>,
                                       (float2 *)complex, count, scale);
}

bool gpu_make_hermitian(Backend *backend, const FftPass *pass, const void *from, void *to,
                        double scale, Error *error) {
  return (pass->precision == FLOAT64
              ? launch_hermitian<double2>
              : launch_hermitian<float2>)(backend, pass, from, to, scale, error);
}
