// Matrix-vector products and the power method's step. Both back ends compile this header.
#pragma once

#include <math.h>

#include "core/element.h"

typedef struct {
  double value, residual;
  int64_t iterations;
  int32_t converged;
  int32_t finished;      // turns the steps that are still queued into nothing
  uint32_t blocks_done;  // for the GPU; zero between steps
} PowerState;

// y = alpha A x + beta y, or the same with A transposed. With beta = 0, y is not read.
typedef struct {
  const void *matrix, *x;
  void *y;
  void *partial_sums;  // product_partial_count of them
  DType dtype;
  bool transposed;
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

SHARED void product_store(const Product *product, DType real, int64_t index, double sum) {
  Element value = {product->alpha * sum, 0};
  if (product->beta != 0) value.re += product->beta * element_load(product->y, real, index).re;
  element_store(product->y, real, index, value);
}

// Judges the unit vector v by its image A v, and unless that ends the iteration, replaces v by the
// normalised image. All sums are over the image divided by its largest magnitude, so that squares
// neither overflow nor vanish.
typedef struct {
  Product product;  // x is v, and y its image
  PowerState *state;
  int64_t max_iterations;
  double tolerance;
} PowerStep;

SHARED double power_vector(const PowerStep *step, int64_t i) {
  return element_load(step->product.x, dtype_real(step->product.dtype), i).re;
}

SHARED double power_image(const PowerStep *step, int64_t i, double divisor) {
  return element_load(step->product.y, dtype_real(step->product.dtype), i).re / divisor;
}

SHARED double power_miss(const PowerStep *step, int64_t i, double divisor, double rayleigh) {
  double miss = power_image(step, i, divisor) - rayleigh * power_vector(step, i);
  return miss * miss;
}

SHARED void power_advance(const PowerStep *step, int64_t i, double divisor, double norm) {
  Element next = {power_image(step, i, divisor) / norm, 0};
  element_store((void *)step->product.x, dtype_real(step->product.dtype), i, next);
}

SHARED double power_divisor(double largest) {
  return largest > 0 ? largest : 1;
}

// `rayleigh` is v . image and `miss` is |image - rayleigh v|^2, both for the divided image.
SHARED PowerState power_judge(const PowerStep *step, int64_t iterations_before, double divisor,
                              double rayleigh, double miss) {
  PowerState state;
  state.blocks_done = 0;
  state.iterations = iterations_before + 1;
  state.value = rayleigh * divisor;
  state.residual = miss == 0 ? 0 : sqrt(miss) / fabs(rayleigh);
  bool finite = fabs(state.value) < INFINITY;
  state.converged = finite && state.residual <= step->tolerance;
  state.finished = state.converged || !finite || state.iterations >= step->max_iterations;
  return state;
}
