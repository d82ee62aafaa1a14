#include "jni/java_data.h"
#include "jni/natives.h"
#include "ops/matrix/matrix.h"

void native_matrixMultiply(JNIEnv *env, jclass type, jobject matrix, jboolean transposed,
                           jdouble alpha, jobject x, jdouble beta, jobject y) {
  NEW_ERROR(error);
  JavaPair pair;
  java_pair_open(env, x, y, &pair);
  pair.in->name = "x";
  pair.out->name = "y";
  matrix_multiply(shim_handle(env, matrix), transposed, alpha, pair.in, beta, pair.out, &error);
  java_pair_close(env, &pair);
  shim_throw(env, &error);
}

// Returns the value, the residual, the iterations, and 1 if it converged.
jdoubleArray native_matrixEigenpair(JNIEnv *env, jclass type, jobject matrix, jobject start,
                                    jdouble tolerance, jint max_iterations, jobject vector) {
  NEW_ERROR(error);
  JavaData first;
  JavaData last;
  PowerState state;
  bool ok = matrix_dominant_eigenpair(
      shim_handle(env, matrix), start ? java_data_open(env, start, "start", &first) : NULL,
      tolerance, max_iterations, java_data_open(env, vector, "vector", &last), &state, &error);
  if (start) java_data_close(env, &first);
  java_data_close(env, &last);
  shim_throw(env, &error);
  if (!ok) return NULL;
  const double figures[] = {state.value, state.residual, (double)state.iterations, state.converged};
  jsize count = sizeof figures / sizeof *figures;
  jdoubleArray result = (*env)->NewDoubleArray(env, count);
  if (result) (*env)->SetDoubleArrayRegion(env, result, 0, count, figures);
  return result;
}
