#include "reference_fft.h"

#include <math.h>
#include <stdlib.h>

#include "harness.h"

static Exact *new_exact(int64_t count) {
  return test_allocate(count * (int64_t)sizeof(Exact));
}

static Exact root(int64_t k, int64_t n) {
  long double angle = -2 * acosl(-1) * (long double)(k % n) / (long double)n;
  return cosl(angle) + sinl(angle) * I;
}

// The built-in product goes through a slow library call.
static Exact product(Exact a, Exact b) {
  return __builtin_complex(creall(a) * creall(b) - cimagl(a) * cimagl(b),
                           creall(a) * cimagl(b) + cimagl(a) * creall(b));
}

void reference_sum(const Exact *in, Exact *out, int64_t n) {
  for (int64_t k = 0; k < n; k++) {
    out[k] = 0;
    for (int64_t j = 0; j < n; j++) out[k] += product(in[j], root(j * k, n));
  }
}

// roots[m/2 + k] is root k of m, for each power of two m up to n.
static void radix_two(const Exact *in, int64_t step, Exact *out, int64_t n, const Exact *roots) {
  if (n == 1) {
    *out = *in;
    return;
  }
  radix_two(in, 2 * step, out, n / 2, roots);
  radix_two(in + step, 2 * step, out + n / 2, n / 2, roots);
  for (int64_t k = 0; k < n / 2; k++) {
    Exact odd = product(out[n / 2 + k], roots[n / 2 + k]);
    out[n / 2 + k] = out[k] - odd;
    out[k] += odd;
  }
}

static void transform_axis(Exact *data, int64_t outer, int64_t n, int64_t inner) {
  bool direct = (n & (n - 1)) == 0;
  int64_t m = 1;
  while (m < (direct ? n : 2 * n - 1)) m *= 2;
  Exact *roots = new_exact(5 * m);
  Exact *a = roots + m;
  Exact *b = a + m;
  Exact *chirp = b + m;
  Exact *kernel = chirp + m;
  for (int64_t k = 0; k < m / 2; k++) roots[m / 2 + k] = root(k, m);
  for (int64_t k = m / 2 - 1; k > 0; k--) roots[k] = roots[2 * k];
  if (!direct) {
    for (int64_t j = 0; j < n; j++) {
      chirp[j] = root(j * j, 2 * n);
      a[j] = a[(m - j) % m] = conjl(chirp[j]);
    }
    radix_two(a, 1, kernel, m, roots);
  }
  for (int64_t index = 0; index < outer * inner; index++) {
    Exact *line = data + index / inner * n * inner + index % inner;
    if (direct) {
      radix_two(line, inner, b, n, roots);
    } else {
      for (int64_t j = 0; j < m; j++) a[j] = j < n ? product(line[j * inner], chirp[j]) : 0;
      radix_two(a, 1, b, m, roots);
      for (int64_t j = 0; j < m; j++) a[j] = conjl(product(b[j], kernel[j]));
      radix_two(a, 1, b, m, roots);
      for (int64_t j = 0; j < n; j++) b[j] = product(conjl(b[j]), chirp[j]) / (long double)m;
    }
    for (int64_t j = 0; j < n; j++) line[j * inner] = b[j];
  }
  free(roots);
}

void reference_fft(Exact *data, const Shape *shape) {
  for (int axis = 0; axis < shape->rank; axis++) {
    transform_axis(data, shape_span(shape, 0, axis), shape->dims[axis],
                   shape_span(shape, axis + 1, shape->rank));
  }
}
