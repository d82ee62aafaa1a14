#include "jni/java_data.h"
#include "jni/natives.h"
#include "ops/arrays/copy.h"

jlong native_arrayZeros(JNIEnv *env, jclass type, jobject device, jint dtype, jlongArray dims) {
  NEW_ERROR(error);
  Shape shape;
  Array *array = shim_shape(env, dims, "shape", &shape, &error)
                     ? array_zeros(shim_handle(env, device), (DType)dtype, &shape, &error)
                     : NULL;
  return shim_new_handle(env, array, &error);
}

jlong native_arrayCopyOf(JNIEnv *env, jclass type, jobject device, jint dtype, jlongArray dims,
                         jstring name, jobject source) {
  NEW_ERROR(error);
  ShimName label = shim_name(env, name);
  Shape shape;
  JavaData data;
  Operand *from = java_data_open(env, source, label.text, &data);
  Array *array = shim_shape(env, dims, label.text, &shape, &error)
                     ? array_copy_of(shim_handle(env, device), (DType)dtype, &shape, from, &error)
                     : NULL;
  java_data_close(env, &data);
  return shim_new_handle(env, array, &error);
}

void native_arrayClose(JNIEnv *env, jclass type, jobject array) {
  array_close(shim_handle(env, array));
}

void native_arrayRelease(JNIEnv *env, jclass type, jlong handle) {
  array_release(shim_pointer(handle));
}

jlongArray native_arrayShape(JNIEnv *env, jclass type, jobject object) {
  const Array *array = shim_handle(env, object);
  return shim_new_longs(env, array->shape.dims, array->shape.rank);
}

jlong native_arrayAt(JNIEnv *env, jclass type, jobject array, jlong index) {
  NEW_ERROR(error);
  return shim_new_handle(env, array_at(shim_handle(env, array), index, &error), &error);
}

jlong native_arrayRange(JNIEnv *env, jclass type, jobject array, jlong from, jlong to) {
  NEW_ERROR(error);
  return shim_new_handle(env, array_range(shim_handle(env, array), from, to, &error), &error);
}

jlong native_arrayReshape(JNIEnv *env, jclass type, jobject array, jlongArray dims) {
  NEW_ERROR(error);
  Shape shape;
  Array *view = shim_shape(env, dims, "shape", &shape, &error)
                    ? array_reshape(shim_handle(env, array), &shape, &error)
                    : NULL;
  return shim_new_handle(env, view, &error);
}

void native_copy(JNIEnv *env, jclass type, jobject source, jobject target) {
  NEW_ERROR(error);
  JavaData from;
  JavaData to;
  copy_operand(java_data_open(env, source, "source", &from),
               java_data_open(env, target, "target", &to), &error);
  java_data_close(env, &from);
  java_data_close(env, &to);
  shim_throw(env, &error);
}
