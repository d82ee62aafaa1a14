// A dense or sparse matrix, and products with it.
#pragma once

#include "runtime/transfer/operand.h"

typedef struct {
  Array memory;
  DType dtype;
  int64_t rows, columns;
  bool is_sparse;
  // A sparse matrix is kept with its transpose, so that neither product needs atomic additions.
  struct {
    SparsePattern pattern;
    const void *values;
  } sides[2];
} Matrix;

// Copies the entries of a dense one, of this type and shape. Needs a live call.
Matrix *matrix_make(Call *call, DType dtype, const Shape *shape, Operand *entries);

// y = alpha A x + beta y, with A in the given form.
bool matrix_multiply(Call *call, const Matrix *matrix, MatrixForm form, double alpha, Operand *x,
                     double beta, Operand *y);

// Makes the command for a product, and gives the part of it that still lacks its vectors; or NULL.
Product *matrix_product(Call *call, const Matrix *matrix, MatrixForm form, Command *command);
