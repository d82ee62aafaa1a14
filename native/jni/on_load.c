#include "jni/java_data.h"
#include "jni/natives.h"

#define TABLE_ROW(result, name, signature, ...) {#name, signature, (void *)native_##name},

static const JNINativeMethod METHODS[] = {NATIVES(TABLE_ROW)};

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
  JNIEnv *env = NULL;
  if ((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8) != JNI_OK) return JNI_ERR;
  jclass type = (*env)->FindClass(env, PACKAGE "Native");
  bool ready = type && shim_init(vm, env) && java_data_init(env) &&
               (*env)->RegisterNatives(env, type, METHODS, sizeof METHODS / sizeof *METHODS) == 0;
  return ready ? JNI_VERSION_1_8 : JNI_ERR;
}
