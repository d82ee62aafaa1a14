#include "ops/matrix/matrix.h"

#include "ops/arrays/copy.h"
#include "runtime/transfer/route.h"

Matrix *matrix_make(Call *call, DType dtype, const Shape *shape, Operand *entries) {
  if (shape->rank != 2) {
    REFUSE(call->error, "%s: needed 2 axes, given shape %s", entries->name, shape_text(shape).text);
    return NULL;
  }
  Matrix *matrix = operand_check(call, entries, dtype, shape)
                       ? array_create_in(sizeof *matrix, call, dtype, shape)
                       : NULL;
  if (!matrix) return NULL;
  matrix->dtype = dtype;
  matrix->rows = shape->dims[0];
  matrix->columns = shape->dims[1];
  copy_operand(call, entries, &(Operand){.name = "the matrix", .array = &matrix->memory});
  return array_unless_failed(call, &matrix->memory);
}

Product *matrix_product(Call *call, const Matrix *matrix, MatrixForm form, Command *command) {
  if (!array_check_usable(call, &matrix->memory, "the matrix")) return NULL;
  bool transposed = form != MATRIX_PLAIN;
  Product *product = matrix->is_sparse ? &command->sparse.product : &command->product;
  command->kind = matrix->is_sparse ? COMMAND_SPARSE : COMMAND_PRODUCT;
  *product = (Product){.matrix = matrix->memory.data,
                       .dtype = matrix->dtype,
                       .transposed = transposed,
                       .conjugated = form == MATRIX_CONJUGATE_TRANSPOSED,
                       .rows = matrix->rows,
                       .columns = matrix->columns,
                       .alpha = 1};
  int64_t partial_sums = product_partial_count(product);
  if (matrix->is_sparse) {
    *product = (Product){.matrix = matrix->sides[transposed].values,
                         .dtype = matrix->dtype,
                         .rows = product_outputs(product),
                         .columns = product_inputs(product),
                         .alpha = 1};
    command->sparse.pattern = matrix->sides[transposed].pattern;
    partial_sums = command->sparse.pattern.piece_count;
  }
  if (partial_sums)
    product->partial_sums = call_scratch(call, partial_sums * dtype_bytes(product->dtype));
  return call->error->status == STATUS_OK ? product : NULL;
}

bool matrix_multiply(Call *call, const Matrix *matrix, MatrixForm form, double alpha, Operand *x,
                     double beta, Operand *y) {
  Command command;
  Product *product = matrix_product(call, matrix, form, &command);
  if (!product || !operand_check(call, x, product->dtype, &(Shape){1, {product_inputs(product)}}) ||
      !operand_check(call, y, product->dtype, &(Shape){1, {product_outputs(product)}}) ||
      !operand_check_overlap(x, y, false, call->error)) {
    return false;
  }
  product->alpha = alpha;
  product->beta = beta;
  product->x = route_input(call, x);
  product->y = beta != 0 ? route_input(call, y) : route_place(call, y);
  return product->x && product->y && backend_run(call->backend, &command, call->error) &&
         route_store(call, y, product->y);
}
