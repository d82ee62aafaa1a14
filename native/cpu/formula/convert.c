#include "cpu/formula/convert.h"

#include <string.h>

#include "base/element.h"

SHARED_HOT void convert_as(DType to_type, void *restrict to, int64_t to_step, DType from_type,
                           const void *restrict from, int64_t from_step, int64_t count) {
  for (int64_t i = 0; i < count; i++)
    element_store(to, to_type, i * to_step, element_load(from, from_type, i * from_step));
}

// Constant steps let the compiler vectorise.
SHARED_HOT void convert_by_step(DType to_type, void *to, int64_t to_step, DType from_type,
                                const void *from, int64_t from_step, int64_t count) {
  if (to_step == 1 && from_step == 1 && to_type == from_type) {
    memcpy(to, from, (size_t)(count * dtype_bytes(to_type)));
  } else if (to_step == 1 && from_step == 1) {
    convert_as(to_type, to, 1, from_type, from, 1, count);
  } else if (to_step == 1 && from_step == 2) {
    convert_as(to_type, to, 1, from_type, from, 2, count);
  } else if (to_step == 1 && from_step == 0) {
    convert_as(to_type, to, 1, from_type, from, 0, count);
  } else {
    convert_as(to_type, to, to_step, from_type, from, from_step, count);
  }
}

void convert_reals(DType to_type, void *to, int64_t to_step, DType from_type, const void *from,
                   int64_t from_step, int64_t count) {
  if (to_type == FLOAT64 && from_type == FLOAT64) {
    convert_by_step(FLOAT64, to, to_step, FLOAT64, from, from_step, count);
  } else if (to_type == FLOAT64) {
    convert_by_step(FLOAT64, to, to_step, FLOAT32, from, from_step, count);
  } else if (from_type == FLOAT64) {
    convert_by_step(FLOAT32, to, to_step, FLOAT64, from, from_step, count);
  } else {
    convert_by_step(FLOAT32, to, to_step, FLOAT32, from, from_step, count);
  }
}
