// What the writers of CUDA source share.
#pragma once

#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "formula/program.h"

#define WRITE(...) text_add(out, __VA_ARGS__)

static inline const char *cuda_type(DType dtype) {
  static const char *const names[] = {"float", "double", "float2", "double2"};
  return names[dtype];
}

#define AS_NAME(name, text, count, expression) #name,

// Its template in kernels/operations.cuh is op_ and this.
static inline const char *operation_name(int op) {
  static const char *const names[] = {FORMULA_OPERATIONS(AS_NAME)};
  return names[op];
}

static inline void write_constant(Text *out, double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  WRITE("__longlong_as_double(0x%" PRIx64 "ULL)", bits);
}
