#include <stdlib.h>

#include "jni/natives.h"
#include "ops/arrays/rearrange.h"
#include "os/memory.h"

void native_arrayPad(JNIEnv *env, jclass type, jobject source, jobject target, jlongArray before,
                     jint boundary) {
  const Array *from = shim_handle(env, source);
  PerAxis margins = shim_per_axis(env, before);
  RUN_CALL(env, from->device, RECORDED,
           array_pad(&call, from, shim_handle(env, target), &margins, (Boundary)boundary));
}

void native_arrayCopyBlock(JNIEnv *env, jclass type, jobject source, jlongArray start,
                           jobject target, jlongArray target_start, jlongArray lengths) {
  const Array *from = shim_handle(env, source);
  PerAxis given[] = {shim_per_axis(env, start), shim_per_axis(env, target_start),
                     shim_per_axis(env, lengths)};
  RUN_CALL(
      env, from->device, RECORDED,
      array_copy_block(&call, from, &given[0], shim_handle(env, target), &given[1], &given[2]));
}

void native_arrayRoll(JNIEnv *env, jclass type, jobject source, jobject target, jlongArray shifts) {
  const Array *from = shim_handle(env, source);
  PerAxis given = shim_per_axis(env, shifts);
  RUN_CALL(env, from->device, RECORDED, array_roll(&call, from, shim_handle(env, target), &given));
}

void native_arrayFftshift(JNIEnv *env, jclass type, jobject source, jobject target, jlongArray axes,
                          jboolean inverse) {
  const Array *from = shim_handle(env, source);
  PerAxis given = shim_per_axis(env, axes);
  RUN_CALL(env, from->device, RECORDED,
           array_fftshift(&call, from, shim_handle(env, target), &given, inverse));
}

void native_arrayTranspose(JNIEnv *env, jclass type, jobject source, jobject target,
                           jlongArray axes) {
  const Array *from = shim_handle(env, source);
  PerAxis given = shim_per_axis(env, axes);
  RUN_CALL(env, from->device, RECORDED,
           array_transpose(&call, from, shim_handle(env, target), &given));
}

void native_arrayConvert(JNIEnv *env, jclass type, jobject source, jobject target) {
  const Array *from = shim_handle(env, source);
  RUN_CALL(env, from->device, RECORDED, array_convert(&call, from, shim_handle(env, target)));
}

static Indices *make_indices(Call *call, JNIEnv *env, jlongArray given) {
  jsize count = (*env)->GetArrayLength(env, given);
  int64_t *values = allocate_zeroed(((size_t)count + 1) * sizeof(int64_t), call->error);
  if (!values) return NULL;
  (*env)->GetLongArrayRegion(env, given, 0, count, values);
  Indices *indices = indices_make(call, values, count);
  free(values);
  return indices;
}

jlong native_indicesMake(JNIEnv *env, jclass type, jobject device, jlongArray given) {
  return MAKE_IN_CALL(env, shim_handle(env, device), NEEDS_HOST, make_indices(&call, env, given));
}

void native_arrayTake(JNIEnv *env, jclass type, jobject source, jobject indices, jobject target) {
  const Array *from = shim_handle(env, source);
  RUN_CALL(env, from->device, RECORDED,
           array_take(&call, from, shim_handle(env, indices), shim_handle(env, target)));
}
