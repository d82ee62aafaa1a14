#include <string.h>

#include "jni/natives.h"
#include "os/library.h"

static const JNINativeMethod METHODS[] = {NATIVE_METHODS};

// Calls a method of the class Handshake with this library's version and file.
static bool tell_java(JNIEnv *env, const char *name) {
  const char *path = library_own_path();
  jclass type = (*env)->FindClass(env, PACKAGE "Handshake");
  jmethodID method =
      type ? (*env)->GetStaticMethodID(env, type, name, "(Ljava/lang/String;[B)Z") : NULL;
  jstring version = method ? (*env)->NewStringUTF(env, CUFFT4J_VERSION) : NULL;
  jbyteArray file = version ? shim_pack(env, path, strlen(path)) : NULL;
  bool agreed = file && (*env)->CallStaticBooleanMethod(env, type, method, version, file);
  return !(*env)->ExceptionCheck(env) && agreed;
}

static bool register_natives(JavaVM *vm, JNIEnv *env) {
  jclass type = (*env)->FindClass(env, PACKAGE "Native");
  return type && shim_init(vm, env) && java_data_init(env) &&
         (*env)->RegisterNatives(env, type, METHODS, COUNT_OF(METHODS)) == 0;
}

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
  JNIEnv *env = NULL;
  if ((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8) != JNI_OK) return JNI_ERR;
  bool wanted = tell_java(env, "offer");
  bool ready = wanted ? register_natives(vm, env) && tell_java(env, "confirm")
                      : !(*env)->ExceptionCheck(env);
  return ready ? JNI_VERSION_1_8 : JNI_ERR;
}
