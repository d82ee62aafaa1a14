#include "jni/natives.h"
#include "ops/convolution/convolution.h"

static ConvolutionSpec read_spec(JNIEnv *env, jbyteArray bytes) {
  ConvolutionSpec spec;
  shim_unpack(env, bytes, &spec, sizeof spec);
  return spec;
}

jbyteArray native_convolutionSpec(JNIEnv *env, jclass type, jlongArray kernel, jlongArray signal,
                                  jint mode, jint boundary, jint algorithm, jlongArray origin) {
  NEW_ERROR(error);
  ConvolutionSpec spec = {.mode = (ConvolutionMode)mode,
                          .boundary = (Boundary)boundary,
                          .algorithm = (ConvolutionAlgorithm)algorithm,
                          .has_origin = origin != NULL};
  if (origin) spec.origin = shim_per_axis(env, origin);
  if (shim_shape(env, kernel, "kernel", &spec.kernel, &error) &&
      shim_shape(env, signal, "signalShape", &spec.signal, &error)) {
    return shim_pack(env, &spec, sizeof spec);
  }
  shim_throw(env, &error);
  return NULL;
}

jlong native_convolutionMake(JNIEnv *env, jclass type, jobject device, jbyteArray bytes, jint dtype,
                             jobject kernel) {
  ConvolutionSpec spec = read_spec(env, bytes);
  JavaData data;
  Operand *taps = java_data_open(env, kernel, "kernel", &data);
  jlong handle = MAKE_IN_CALL(env, shim_handle(env, device), NEEDS_HOST,
                              convolution_make(&call, &spec, (DType)dtype, taps));
  java_data_close(env, &data);
  return handle;
}

void native_convolutionClose(JNIEnv *env, jclass type, jobject convolution) {
  convolution_close(shim_handle(env, convolution));
}

void native_convolutionRelease(JNIEnv *env, jclass type, jlong handle) {
  convolution_release(shim_pointer(handle));
}

jlongArray native_convolutionOutShape(JNIEnv *env, jclass type, jobject convolution,
                                      jbyteArray bytes) {
  NEW_ERROR(error);
  ConvolutionSpec spec = read_spec(env, bytes);
  Shape shape;
  if (convolution_out_shape(shim_handle(env, convolution), &spec, &shape, &error))
    return shim_new_longs(env, shape.dims, shape.rank);
  shim_throw(env, &error);
  return NULL;
}

void native_convolutionRun(JNIEnv *env, jclass type, jobject object, jbyteArray bytes, jint dtype,
                           jint direction, jobject in, jobject out) {
  Convolution *convolution = shim_handle(env, object);
  ConvolutionSpec spec = read_spec(env, bytes);
  JavaPair pair;
  java_pair_open(env, in, out, &pair);
  RUN_CALL(env, convolution_device(convolution), RECORDED,
           convolution_run(&call, convolution, &spec, (DType)dtype, (ConvolutionDirection)direction,
                           pair.in, pair.out));
  java_pair_close(env, &pair);
}
