// Picks elements by their flat indices. Both back ends compile this header.
#pragma once

#include "base/element.h"
#include "command/access.h"

// out[i] = in[indices[i]]. The indices are whole, and within -size..size-1.
typedef struct {
  const void *in;
  const double *indices;
  void *out;
  DType dtype;
  int64_t size, count;
} Take;

SHARED void take_element(const Take *take, int64_t i) {
  int64_t index = (int64_t)take->indices[i];
  element_store(take->out, take->dtype, i,
                element_load(take->in, take->dtype, index < 0 ? index + take->size : index));
}

static inline void take_accesses(const Take *take, Accesses *list) {
  add_access(list, ACCESS_READ, take->in, take->size * dtype_bytes(take->dtype));
  add_access(list, ACCESS_READ, take->indices, take->count * dtype_bytes(FLOAT64));
  add_access(list, ACCESS_WRITE, take->out, take->count * dtype_bytes(take->dtype));
}
