// Element types and integer helpers. Both back ends compile this header.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef __CUDACC__
#define SHARED static inline __host__ __device__
#else
#define SHARED static inline
#endif

#define KIB ((int64_t)1024)
#define MIB (1024 * KIB)

// The order is that of the Java enum.
typedef enum { FLOAT32, FLOAT64, COMPLEX64, COMPLEX128 } DType;

SHARED bool dtype_is_complex(DType dtype) {
  return dtype >= COMPLEX64;
}

// The real type of the same precision. It stands for a precision wherever one is asked for.
SHARED DType dtype_real(DType dtype) {
  return (DType)(dtype & 1);
}

SHARED DType dtype_complex(DType dtype) {
  return (DType)(dtype | 2);
}

SHARED int dtype_parts(DType dtype) {
  return dtype_is_complex(dtype) ? 2 : 1;
}

SHARED int64_t dtype_bytes(DType dtype) {
  return (int64_t)(dtype_real(dtype) == FLOAT64 ? 8 : 4) * dtype_parts(dtype);
}

static inline const char *dtype_name(DType dtype) {
  static const char *const names[] = {"FLOAT32", "FLOAT64", "COMPLEX64", "COMPLEX128"};
  return names[dtype];
}

SHARED int64_t min64(int64_t a, int64_t b) {
  return a < b ? a : b;
}

SHARED int64_t max64(int64_t a, int64_t b) {
  return a > b ? a : b;
}

SHARED int64_t clamp64(int64_t value, int64_t low, int64_t high) {
  return max64(low, min64(value, high));
}

SHARED int64_t divide_up(int64_t value, int64_t divisor) {
  return (value + divisor - 1) / divisor;
}

SHARED int64_t round_up(int64_t value, int64_t multiple) {
  return divide_up(value, multiple) * multiple;
}
