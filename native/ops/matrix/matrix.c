#include "ops/matrix/matrix.h"

#include "runtime/transfer/route.h"

bool matrix_product(Call *call, const Array *matrix, bool transposed, Product *product) {
  if (!array_check_usable(call, matrix, "the matrix")) return false;
  *product = (Product){.matrix = matrix->data,
                       .dtype = matrix->dtype,
                       .transposed = transposed,
                       .rows = matrix->shape.dims[0],
                       .columns = matrix->shape.dims[1],
                       .alpha = 1};
  product->partial_sums =
      call_scratch(call, product_partial_count(product) * dtype_bytes(matrix->dtype));
  return product->partial_sums != NULL;
}

static bool multiply(Call *call, Command *command, Operand *x, Operand *y) {
  Product *product = &command->product;
  if (!operand_check(call, x, product->dtype, &(Shape){1, {product_inputs(product)}}) ||
      !operand_check(call, y, product->dtype, &(Shape){1, {product_outputs(product)}}) ||
      !operand_check_overlap(x, y, false, call->error)) {
    return false;
  }
  product->x = route_input(call, x);
  product->y = product->beta != 0 ? route_input(call, y) : route_place(call, y);
  return product->x && product->y && backend_run(call->backend, command, call->error) &&
         route_store(call, y, product->y);
}

bool matrix_multiply(const Array *matrix, bool transposed, double alpha, Operand *x, double beta,
                     Operand *y, Error *error) {
  Call call;
  if (!call_begin(&call, matrix->device, RECORDED, error)) return false;
  Command command = {.kind = COMMAND_PRODUCT};
  if (matrix_product(&call, matrix, transposed, &command.product)) {
    command.product.alpha = alpha;
    command.product.beta = beta;
    multiply(&call, &command, x, y);
  }
  return call_end(&call);
}
