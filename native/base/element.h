// Reads and writes one element of any type. Both back ends compile this header.
#pragma once

#include "base/numbers.h"

typedef struct {
  double re, im;
} Element;

#ifdef __CUDA_ARCH__
typedef float2 Complex64;  // aligned, so that one instruction moves both parts
typedef double2 Complex128;
#else
typedef struct {
  float x, y;
} Complex64;
typedef struct {
  double x, y;
} Complex128;
#endif

SHARED Element element_load(const void *data, DType dtype, int64_t index) {
  Element value = {0, 0};
  if (dtype == FLOAT32) {
    value.re = ((const float *)data)[index];
  } else if (dtype == FLOAT64) {
    value.re = ((const double *)data)[index];
  } else if (dtype == COMPLEX64) {
    Complex64 pair = ((const Complex64 *)data)[index];
    value.re = pair.x;
    value.im = pair.y;
  } else {
    Complex128 pair = ((const Complex128 *)data)[index];
    value.re = pair.x;
    value.im = pair.y;
  }
  return value;
}

SHARED void element_store(void *data, DType dtype, int64_t index, Element value) {
  if (dtype == FLOAT32) {
    ((float *)data)[index] = (float)value.re;
  } else if (dtype == FLOAT64) {
    ((double *)data)[index] = value.re;
  } else if (dtype == COMPLEX64) {
    Complex64 pair = {(float)value.re, (float)value.im};
    ((Complex64 *)data)[index] = pair;
  } else {
    Complex128 pair = {value.re, value.im};
    ((Complex128 *)data)[index] = pair;
  }
}

SHARED Element element_times(Element a, Element b) {
  Element product = {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  return product;
}

SHARED Element element_conjugate(Element z) {
  Element conjugate = {z.re, -z.im};
  return conjugate;
}

// Scaled first, so that the squares cannot overflow.
SHARED Element element_inverse(Element z) {
  double scale = 1 / (fabs(z.re) + fabs(z.im));
  double re = z.re * scale;
  double im = z.im * scale;
  scale /= re * re + im * im;
  Element inverse = {re * scale, -im * scale};
  return inverse;
}
