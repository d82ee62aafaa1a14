#include "jni/natives.h"
#include "ops/matrix/power_method.h"
#include "ops/matrix/sparse.h"

jlong native_matrixMake(Jni *jni, Device *device, jint dtype, const PerAxis *dims, const char *name,
                        Operand *entries) {
  Shape shape = jni_shape(jni, name, dims);
  entries->name = name;
  return MAKE_IN_CALL(device, matrix_make(&call, (DType)dtype, &shape, entries));
}

jlong native_sparseMake(Jni *jni, Device *device, jlong rows, jlong columns, jboolean compressed,
                        Items row_of, Items column_of, Operand *values) {
  Entries entries = {.rows = rows,
                     .columns = columns,
                     .is_compressed = compressed,
                     .row_of = row_of.items,
                     .row_of_count = row_of.count,
                     .column_of = column_of.items,
                     .column_of_count = column_of.count};
  return MAKE_IN_CALL(device, sparse_make(&call, entries, values));
}

void native_matrixMultiply(Jni *jni, Array *matrix, jint form, jdouble alpha, Operand *x,
                           jdouble beta, Operand *y) {
  RUN_CALL(matrix->device, RECORDED,
           matrix_multiply(&call, (const Matrix *)matrix, (MatrixForm)form, alpha, x, beta, y));
}

// Gives the value, the residual, the iterations, and whether it converged.
jbyteArray native_matrixEigenpair(Jni *jni, Array *matrix, Operand *start, jdouble tolerance,
                                  jint max_iterations, Operand *vector) {
  PowerState state = {0};
  RUN_CALL(matrix->device, NEEDS_HOST,
           matrix_dominant_eigenpair(&call, (const Matrix *)matrix, start, tolerance,
                                     max_iterations, vector, &state));
  double numbers[] = {state.value, state.residual, (double)state.iterations, state.converged};
  return jni_new_bytes(jni, numbers, sizeof numbers);
}
