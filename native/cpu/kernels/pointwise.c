// Elementwise steps on interleaved complex numbers, and this variant's table of kernels.
#include "cpu/kernels/vector.h"

static void multiply(void *to, const void *from, const void *factors, int64_t count,
                     Finish finish) {
  Real *out = to;
  const Real *in = from;
  const Real *by = factors;
  Vector before = pairs_of(1, finish.conjugate_in ? -1 : 1);
  Vector after = pairs_of(1, finish.conjugate_out ? -1 : 1) * (Real)finish.scale;
  int64_t i = 0;
  for (; i + LANES <= 2 * count; i += LANES) {
    store(out + i, times_pairs(load(in + i) * before, load(by + i)) * after);
  }
  for (; i < 2 * count; i += 2) {
    store_pair(out + i, times_pairs(load_pair(in + i) * before, load_pair(by + i)) * after);
  }
}

INLINE void untangle_pairs(Vector *low, Vector *high, Vector factor, Real gain) {
  Vector conjugate = pairs_of(1, -1);
  Vector mirrored = *high * conjugate;
  Vector even = (*low + mirrored) * gain;
  Vector odd = times_pairs((*low - mirrored) * gain, factor);
  *low = even + odd;
  *high = (even - odd) * conjugate;
}

static void untangle(void *to, const void *from, const void *factors, int64_t half, int64_t first,
                     int64_t end, bool inverse, double scale) {
  Real *out = to;
  const Real *in = from;
  const Real *by = factors;
  int64_t k = first;
  if (k == 0) {
    // The inverse never reads the imaginary parts of the zero and Nyquist bins.
    Real a = in[0] * (Real)scale;
    Real b = in[inverse ? 2 * half : 1] * (Real)scale;
    store_pair(out, pairs_of(a + b, inverse ? a - b : 0));
    if (!inverse) store_pair(out + 2 * half, pairs_of(a - b, 0));
    k++;
  }
  Real gain = (Real)(inverse ? scale : scale / 2);
  Vector direction = pairs_of(1, inverse ? -1 : 1);
  for (; k + PAIRS <= end; k += PAIRS) {
    int64_t mirror = half - k - (PAIRS - 1);
    Vector low = load(in + 2 * k);
    Vector high = reverse_pairs(load(in + 2 * mirror));
    untangle_pairs(&low, &high, load(by + 2 * k) * direction, gain);
    store(out + 2 * k, low);
    store(out + 2 * mirror, reverse_pairs(high));
  }
  for (; k < end; k++) {
    Vector low = load_pair(in + 2 * k);
    Vector high = load_pair(in + 2 * (half - k));
    untangle_pairs(&low, &high, load_pair(by + 2 * k) * direction, gain);
    store_pair(out + 2 * k, low);
    store_pair(out + 2 * (half - k), high);
  }
}

const Kernels VARIANT(cpu_kernels) = {
    LANES,        VARIANT(sweep),   multiply,       untangle,         VARIANT(add_taps),
    VARIANT(dot), VARIANT(operate), VARIANT(place), VARIANT(exchange)};
