#include "core/convolution.h"
#include "jni/java_data.h"
#include "jni/natives.h"

static ConvolutionPlan read_plan(JNIEnv *env, jbyteArray bytes) {
  ConvolutionPlan plan;
  shim_unpack(env, bytes, &plan, sizeof plan);
  return plan;
}

jbyteArray native_convolutionPlan(JNIEnv *env, jclass type, jobject object, jlongArray signal,
                                  jint mode, jint boundary, jint algorithm, jlongArray origin,
                                  jint dtype, jint direction) {
  NEW_ERROR(error);
  const Array *kernel = shim_handle(env, object);
  ConvolutionSpec spec = {.kernel = kernel->shape,
                          .mode = (ConvolutionMode)mode,
                          .boundary = (Boundary)boundary,
                          .algorithm = (ConvolutionAlgorithm)algorithm,
                          .has_origin = origin != NULL};
  if (origin) spec.origin = shim_per_axis(env, origin);
  ConvolutionPlan plan;
  if (array_check_open(kernel, "the convolution", &error) &&
      shim_shape(env, signal, "signalShape", &spec.signal, &error) &&
      convolution_plan(&spec, (DType)dtype, (ConvolutionDirection)direction,
                       kernel->device->discrete, &plan, &error)) {
    return shim_pack(env, &plan, sizeof plan);
  }
  shim_throw(env, &error);
  return NULL;
}

jlongArray native_convolutionOutShape(JNIEnv *env, jclass type, jbyteArray bytes) {
  ConvolutionPlan plan = read_plan(env, bytes);
  return shim_new_longs(env, plan.out_shape.dims, plan.out_shape.rank);
}

jlong native_convolutionWeights(JNIEnv *env, jclass type, jbyteArray bytes, jobject kernel) {
  NEW_ERROR(error);
  ConvolutionPlan plan = read_plan(env, bytes);
  return shim_new_handle(env, convolution_weights(&plan, shim_handle(env, kernel), &error), &error);
}

void native_convolutionRun(JNIEnv *env, jclass type, jbyteArray bytes, jobject kernel,
                           jobject weights, jobject in, jobject out) {
  NEW_ERROR(error);
  ConvolutionPlan plan = read_plan(env, bytes);
  JavaPair pair;
  java_pair_open(env, in, out, &pair);
  convolution_run(&plan, shim_handle(env, kernel), shim_handle(env, weights), pair.in, pair.out,
                  &error);
  java_pair_close(env, &pair);
  shim_throw(env, &error);
}
