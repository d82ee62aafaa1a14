#include "jni/natives.h"
#include "ops/arrays/copy.h"

jlong native_arrayZeros(JNIEnv *env, jclass type, jobject device, jint dtype, jlongArray dims) {
  Shape shape;
  return MAKE_IN_CALL(env, shim_handle(env, device), NEEDS_HOST,
                      shim_shape(env, dims, "shape", &shape, call.error)
                          ? array_zeros(&call, (DType)dtype, &shape)
                          : NULL);
}

jlong native_arrayCopyOf(JNIEnv *env, jclass type, jobject device, jint dtype, jlongArray dims,
                         jobject values) {
  Shape shape;
  JavaData data;
  Operand *from = java_data_open(env, values, "values", &data);
  jlong handle = MAKE_IN_CALL(env, shim_handle(env, device), NEEDS_HOST,
                              shim_shape(env, dims, "values", &shape, call.error)
                                  ? array_copy_of(&call, (DType)dtype, &shape, from)
                                  : NULL);
  java_data_close(env, &data);
  return handle;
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

jlong native_arrayReshape(JNIEnv *env, jclass type, jobject object, jlongArray dims) {
  NEW_ERROR(error);
  Array *array = shim_handle(env, object);
  Shape shape;
  Array *view =
      shape_make_of_size(&shape, shim_per_axis(env, dims), shape_size(&array->shape), &error)
          ? array_reshape(array, &shape, &error)
          : NULL;
  return shim_new_handle(env, view, &error);
}

jdouble native_arrayGet(JNIEnv *env, jclass type, jobject object, jlongArray indices) {
  const Array *array = shim_handle(env, object);
  PerAxis given = shim_per_axis(env, indices);
  double value = 0;
  RUN_CALL(env, array->device, NEEDS_HOST, array_get(&call, array, &given, &value));
  return value;
}

void native_copy(JNIEnv *env, jclass type, jobject source, jobject target) {
  JavaPair pair;
  java_pair_open(env, source, target, &pair);
  pair.in->name = "source";
  pair.out->name = "target";
  RUN_CALL(env, (pair.out->array ? pair.out : pair.in)->array->device, RECORDED,
           copy_operand(&call, pair.in, pair.out));
  java_pair_close(env, &pair);
}
