// Hands the staged back end to the Java tests, which open a device on it.
#include <jni.h>

#include "staged_backend.h"

JNIEXPORT jlong JNICALL Java_io_github_cufft4j_StagedBackend_make(JNIEnv *env, jclass type) {
  Error error = {0};
  Backend *backend = staged_backend_open(&error);
  if (!backend) (*env)->FatalError(env, error.message);
  return (jlong)(intptr_t)backend;
}
