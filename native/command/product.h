// Matrix-vector products. Both back ends compile this header.
#pragma once

#include "base/element.h"
#include "command/access.h"

// y = alpha A x + beta y, or the same with A transposed or conjugated. With beta = 0, y is not
// read.
typedef struct {
  const void *matrix, *x;
  void *y;
  void *partial_sums;  // product_partial_count of them
  DType dtype;
  bool transposed, conjugated;
  int64_t rows, columns;
  double alpha, beta;
} Product;

SHARED int64_t product_outputs(const Product *product) {
  return product->transposed ? product->columns : product->rows;
}

SHARED int64_t product_inputs(const Product *product) {
  return product->transposed ? product->rows : product->columns;
}

// Few outputs cannot keep a device busy, so each sum may be cut into this many parts.
SHARED int64_t product_max_parts(const Product *product) {
  return clamp64(min64(MIB / product_outputs(product), product_inputs(product) / 32), 1, 1024);
}

SHARED int64_t product_partial_count(const Product *product) {
  return product_max_parts(product) * product_outputs(product);
}

SHARED_HOT void product_store(const Product *product, DType dtype, int64_t index, Element sum) {
  Element value = {product->alpha * sum.re, product->alpha * sum.im};
  if (product->beta != 0) {
    Element old = element_load(product->y, dtype, index);
    value.re += product->beta * old.re;
    value.im += product->beta * old.im;
  }
  element_store(product->y, dtype, index, value);
}

static inline void product_vector_accesses(const Product *product, Accesses *list) {
  int64_t size = dtype_bytes(product->dtype);
  add_access(list, ACCESS_READ, product->x, product_inputs(product) * size);
  if (product->beta != 0)
    add_access(list, ACCESS_READ, product->y, product_outputs(product) * size);
  add_access(list, ACCESS_WRITE, product->y, product_outputs(product) * size);
}

static inline void product_accesses(const Product *product, Accesses *list) {
  int64_t size = dtype_bytes(product->dtype);
  add_access(list, ACCESS_READ, product->matrix, product->rows * product->columns * size);
  product_vector_accesses(product, list);
  add_access(list, ACCESS_SCRATCH, product->partial_sums, product_partial_count(product) * size);
}
