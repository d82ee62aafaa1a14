#include <stdlib.h>

#include "jni/natives.h"
#include "ops/matrix/power_method.h"
#include "ops/matrix/sparse.h"
#include "os/memory.h"

jlong native_matrixMake(JNIEnv *env, jclass type, jobject device, jint dtype, jlongArray dims,
                        jstring name, jobject entries) {
  ShimName label = shim_name(env, name);
  Shape shape;
  JavaData data;
  Operand *from = java_data_open(env, entries, label.text, &data);
  jlong handle = MAKE_IN_CALL(env, shim_handle(env, device), NEEDS_HOST,
                              shim_shape(env, dims, label.text, &shape, call.error)
                                  ? matrix_make(&call, (DType)dtype, &shape, from)
                                  : NULL);
  java_data_close(env, &data);
  return handle;
}

// For free().
static int32_t *read_ints(JNIEnv *env, jintArray array, int64_t *count, Error *error) {
  jsize length = (*env)->GetArrayLength(env, array);
  int32_t *values = allocate_zeroed(((size_t)length + 1) * sizeof *values, error);
  if (values) (*env)->GetIntArrayRegion(env, array, 0, length, values);
  *count = length;
  return values;
}

static Matrix *make_sparse(Call *call, JNIEnv *env, Entries entries, jintArray row_of,
                           jintArray column_of, Operand *values) {
  int32_t *rows = read_ints(env, row_of, &entries.row_of_count, call->error);
  int32_t *columns = read_ints(env, column_of, &entries.column_of_count, call->error);
  entries.row_of = rows;
  entries.column_of = columns;
  Matrix *matrix = rows && columns ? sparse_make(call, entries, values) : NULL;
  free(rows);
  free(columns);
  return matrix;
}

jlong native_sparseMake(JNIEnv *env, jclass type, jobject device, jlong rows, jlong columns,
                        jboolean compressed, jintArray row_of, jintArray column_of,
                        jobject values) {
  JavaData data;
  Operand *numbers = java_data_open(env, values, "values", &data);
  Entries entries = {.rows = rows, .columns = columns, .is_compressed = compressed};
  jlong handle = MAKE_IN_CALL(env, shim_handle(env, device), NEEDS_HOST,
                              make_sparse(&call, env, entries, row_of, column_of, numbers));
  java_data_close(env, &data);
  return handle;
}

void native_matrixMultiply(JNIEnv *env, jclass type, jobject object, jint form, jdouble alpha,
                           jobject x, jdouble beta, jobject y) {
  const Matrix *matrix = shim_handle(env, object);
  JavaPair pair;
  java_pair_open(env, x, y, &pair);
  pair.in->name = "x";
  pair.out->name = "y";
  RUN_CALL(env, matrix->memory.device, RECORDED,
           matrix_multiply(&call, matrix, (MatrixForm)form, alpha, pair.in, beta, pair.out));
  java_pair_close(env, &pair);
}

static jobject new_eigenpair(JNIEnv *env, const PowerState *state, jobject vector) {
  jclass type = (*env)->FindClass(env, PACKAGE "Eigenpair");
  jmethodID make =
      type ? (*env)->GetMethodID(env, type, "<init>", "(DL" PACKAGE "HostData;DIZ)V") : NULL;
  return make ? (*env)->NewObject(env, type, make, state->value, vector, state->residual,
                                  (jint)state->iterations, (jboolean)state->converged)
              : NULL;
}

jobject native_matrixEigenpair(JNIEnv *env, jclass type, jobject object, jobject start,
                               jdouble tolerance, jint max_iterations, jobject vector) {
  const Matrix *matrix = shim_handle(env, object);
  JavaData data[2];
  Operand *first = start ? java_data_open(env, start, "start", &data[0]) : NULL;
  Operand *last = java_data_open(env, vector, "vector", &data[1]);
  PowerState state = {0};
  RUN_CALL(
      env, matrix->memory.device, NEEDS_HOST,
      matrix_dominant_eigenpair(&call, matrix, first, tolerance, max_iterations, last, &state));
  if (start) java_data_close(env, &data[0]);
  java_data_close(env, &data[1]);
  return (*env)->ExceptionCheck(env) ? NULL : new_eigenpair(env, &state, vector);
}
