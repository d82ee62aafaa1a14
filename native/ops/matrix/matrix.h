// Products with a dense real matrix, and its dominant eigenpair.
#pragma once

#include "runtime/transfer/operand.h"

// y = alpha A x + beta y, or the same with A transposed.
bool matrix_multiply(const Array *matrix, bool transposed, double alpha, Operand *x, double beta,
                     Operand *y, Error *error);

// `start` may be NULL. `vector` is host data of doubles.
bool matrix_dominant_eigenpair(const Array *matrix, Operand *start, double tolerance,
                               int64_t max_iterations, Operand *vector, PowerState *result,
                               Error *error);

// The product with the matrix, with no vectors yet.
bool matrix_product(Call *call, const Array *matrix, bool transposed, Product *product);
