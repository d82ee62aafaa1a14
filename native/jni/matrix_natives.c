#include "jni/natives.h"
#include "ops/matrix/power_method.h"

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

void native_matrixMultiply(JNIEnv *env, jclass type, jobject object, jboolean transposed,
                           jdouble alpha, jobject x, jdouble beta, jobject y) {
  const Matrix *matrix = shim_handle(env, object);
  JavaPair pair;
  java_pair_open(env, x, y, &pair);
  pair.in->name = "x";
  pair.out->name = "y";
  RUN_CALL(env, matrix->entries.device, RECORDED,
           matrix_multiply(&call, matrix, transposed, alpha, pair.in, beta, pair.out));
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
      env, matrix->entries.device, NEEDS_HOST,
      matrix_dominant_eigenpair(&call, matrix, first, tolerance, max_iterations, last, &state));
  if (start) java_data_close(env, &data[0]);
  java_data_close(env, &data[1]);
  return (*env)->ExceptionCheck(env) ? NULL : new_eigenpair(env, &state, vector);
}
