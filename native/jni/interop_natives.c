#include "jni/natives.h"
#include "ops/device/interop.h"

jlong native_interopAddress(JNIEnv *env, jclass type, jobject object) {
  const Array *array = shim_handle(env, object);
  void *address = NULL;
  RUN_CALL(env, array->device, NEEDS_HOST, address = interop_address(&call, array));
  return (jlong)(intptr_t)address;
}

jlong native_interopStream(JNIEnv *env, jclass type, jobject device) {
  void *stream = NULL;
  RUN_CALL(env, shim_handle(env, device), NEEDS_HOST, stream = interop_stream(&call));
  return (jlong)(intptr_t)stream;
}

jlong native_interopView(JNIEnv *env, jclass type, jobject device, jlong address, jint dtype,
                         jlongArray dims) {
  Shape shape;
  return MAKE_IN_CALL(env, shim_handle(env, device), NEEDS_HOST,
                      shim_shape(env, dims, "shape", &shape, call.error)
                          ? interop_view(&call, shim_pointer(address), (DType)dtype, &shape)
                          : NULL);
}
