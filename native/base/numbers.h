// Element types and integer helpers. Both back ends compile this header.
#pragma once

#include "java_constants.h"  // DType, Boundary and the like: cmake/NativeHeaders.java writes it

#ifdef __CUDACC_RTC__  // NVRTC has no standard headers
typedef long long int64_t;
typedef unsigned long long uint64_t;
typedef unsigned uint32_t;
#define INT64_MAX 0x7FFFFFFFFFFFFFFFLL
#define INFINITY __int_as_float(0x7F800000)
#define NAN __int_as_float(0x7FC00000)
#else
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#endif

#ifdef __CUDACC__
#define SHARED static inline __host__ __device__
#ifdef __CUDA_ARCH__
#define UNROLL _Pragma("unroll")
#else
#define UNROLL
#endif
#else
#define SHARED static inline
#ifndef UNROLL  // the sanitizers would take minutes to compile it
#define UNROLL _Pragma("GCC unroll 16")
#endif
#endif
// For functions whose arguments become constants in their callers.
#define SHARED_HOT SHARED __attribute__((always_inline))

// For rare cases, which must not swell the loops that meet them.
#ifdef __CUDACC__
#define SHARED_COLD static __host__ __device__ __noinline__ __attribute__((unused))
#else
#define SHARED_COLD static __attribute__((noinline, cold, unused))
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define PI 3.14159265358979323846

#define KIB ((int64_t)1024)
#define MIB (1024 * KIB)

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

// For operands that are not negative. 32-bit division is several times as fast, and nearly always
// enough.
SHARED int64_t quotient(int64_t a, int64_t b) {
  return (a | b) >> 32 ? a / b : (uint32_t)a / (uint32_t)b;
}

// Takes the fastest-moving digit, of base `length`, off a flat index.
SHARED int64_t take_digit(int64_t *index, int64_t length) {
  int64_t whole = *index;
  *index = quotient(whole, length);
  return whole - *index * length;
}

// In 0..period-1, whatever the sign.
SHARED int64_t modulo(int64_t value, int64_t period) {
  if (value >= 0) return take_digit(&value, period);
  int64_t mirrored = -(value + 1);
  return period - 1 - take_digit(&mirrored, period);
}
