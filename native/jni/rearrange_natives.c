#include "jni/natives.h"

void native_arrayPad(JNIEnv *env, jclass type, jobject source, jobject target, jlongArray before,
                     jint boundary) {
  NEW_ERROR(error);
  PerAxis margins = shim_per_axis(env, before);
  array_pad(shim_handle(env, source), shim_handle(env, target), &margins, (Boundary)boundary,
            &error);
  shim_throw(env, &error);
}

void native_arrayCopyBlock(JNIEnv *env, jclass type, jobject source, jlongArray start,
                           jobject target, jlongArray target_start, jlongArray lengths) {
  NEW_ERROR(error);
  PerAxis given[] = {shim_per_axis(env, start), shim_per_axis(env, target_start),
                     shim_per_axis(env, lengths)};
  array_copy_block(shim_handle(env, source), &given[0], shim_handle(env, target), &given[1],
                   &given[2], &error);
  shim_throw(env, &error);
}

void native_arrayRoll(JNIEnv *env, jclass type, jobject source, jobject target, jlongArray shifts) {
  NEW_ERROR(error);
  PerAxis given = shim_per_axis(env, shifts);
  array_roll(shim_handle(env, source), shim_handle(env, target), &given, &error);
  shim_throw(env, &error);
}

void native_arrayFftshift(JNIEnv *env, jclass type, jobject source, jobject target, jlongArray axes,
                          jboolean inverse) {
  NEW_ERROR(error);
  PerAxis given = shim_per_axis(env, axes);
  array_fftshift(shim_handle(env, source), shim_handle(env, target), &given, inverse, &error);
  shim_throw(env, &error);
}

void native_arrayConvert(JNIEnv *env, jclass type, jobject source, jobject target) {
  NEW_ERROR(error);
  array_convert(shim_handle(env, source), shim_handle(env, target), &error);
  shim_throw(env, &error);
}

void native_arrayTake(JNIEnv *env, jclass type, jobject source, jobject indices, jlong least,
                      jlong greatest, jobject target) {
  NEW_ERROR(error);
  array_take(shim_handle(env, source), shim_handle(env, indices), least, greatest,
             shim_handle(env, target), &error);
  shim_throw(env, &error);
}
