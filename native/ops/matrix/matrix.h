// A dense real matrix, and products with it.
#pragma once

#include "runtime/transfer/operand.h"

typedef struct {
  Array entries;
} Matrix;

// Copies entries of this type and shape. Needs a live call.
Matrix *matrix_make(Call *call, DType dtype, const Shape *shape, Operand *entries);

// y = alpha A x + beta y, or the same with A transposed.
bool matrix_multiply(Call *call, const Matrix *matrix, bool transposed, double alpha, Operand *x,
                     double beta, Operand *y);

// The product with the matrix, with no vectors yet.
bool matrix_product(Call *call, const Matrix *matrix, bool transposed, Product *product);
