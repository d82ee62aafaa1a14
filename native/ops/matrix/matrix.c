#include "ops/matrix/matrix.h"

#include "ops/arrays/copy.h"
#include "runtime/transfer/route.h"

Matrix *matrix_make(Call *call, DType dtype, const Shape *shape, Operand *entries) {
  if (shape->rank != 2 || dtype_is_complex(dtype)) {
    REFUSE(call->error, "%s: needed real data with 2 axes, given %s %s", entries->name,
           dtype_name(dtype), shape_text(shape).text);
    return NULL;
  }
  return (Matrix *)array_copy_of(call, dtype, shape, entries);
}

bool matrix_product(Call *call, const Matrix *matrix, bool transposed, Product *product) {
  const Array *entries = &matrix->entries;
  if (!array_check_usable(call, entries, "the matrix")) return false;
  *product = (Product){.matrix = entries->data,
                       .dtype = entries->dtype,
                       .transposed = transposed,
                       .rows = entries->shape.dims[0],
                       .columns = entries->shape.dims[1],
                       .alpha = 1};
  product->partial_sums =
      call_scratch(call, product_partial_count(product) * dtype_bytes(product->dtype));
  return product->partial_sums != NULL;
}

bool matrix_multiply(Call *call, const Matrix *matrix, bool transposed, double alpha, Operand *x,
                     double beta, Operand *y) {
  Product product;
  if (!matrix_product(call, matrix, transposed, &product) ||
      !operand_check(call, x, product.dtype, &(Shape){1, {product_inputs(&product)}}) ||
      !operand_check(call, y, product.dtype, &(Shape){1, {product_outputs(&product)}}) ||
      !operand_check_overlap(x, y, false, call->error)) {
    return false;
  }
  product.alpha = alpha;
  product.beta = beta;
  product.x = route_input(call, x);
  product.y = beta != 0 ? route_input(call, y) : route_place(call, y);
  return product.x && product.y && submit_product(call->backend, &product, call->error) &&
         route_store(call, y, product.y);
}
