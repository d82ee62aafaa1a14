#include <stdlib.h>
#include <string.h>

#include "jni/natives.h"
#include "runtime/recording/recording.h"

jlong native_recordingBegin(JNIEnv *env, jclass type, jobject device) {
  NEW_ERROR(error);
  return shim_new_handle(env, recording_begin(shim_handle(env, device), &error), &error);
}

jbyteArray native_recordingFinish(JNIEnv *env, jclass type, jobject recording, jboolean fuses) {
  NEW_ERROR(error);
  NEW_ERROR(setback);
  if (recording_finish(shim_handle(env, recording), fuses, &setback, &error) &&
      setback.status != STATUS_OK)
    return shim_pack(env, setback.message, strlen(setback.message));
  shim_throw(env, &error);
  return NULL;
}

jlong native_recordingCommands(JNIEnv *env, jclass type, jobject recording) {
  return recording_commands(shim_handle(env, recording));
}

jbyteArray native_recordingDescribe(JNIEnv *env, jclass type, jobject recording) {
  NEW_ERROR(error);
  char *text = recording_describe(shim_handle(env, recording), &error);
  jbyteArray bytes = text ? shim_pack(env, text, strlen(text)) : NULL;
  free(text);
  shim_throw(env, &error);
  return bytes;
}

void native_recordingTime(JNIEnv *env, jclass type, jobject recording, jdoubleArray microseconds) {
  NEW_ERROR(error);
  int64_t launches = 0;
  double *times = recording_time(shim_handle(env, recording), &launches, &error);
  if (times) (*env)->SetDoubleArrayRegion(env, microseconds, 0, (jsize)launches, times);
  free(times);
  shim_throw(env, &error);
}

jlong native_recordingRun(JNIEnv *env, jclass type, jobject recording, jobject done, jlong limit) {
  NEW_ERROR(error);
  int64_t made = recording_run(shim_handle(env, recording), done ? shim_handle(env, done) : NULL,
                               limit, &error);
  shim_throw(env, &error);
  return made;
}

jboolean native_recordingWrites(JNIEnv *env, jclass type, jobject recording, jobject array) {
  NEW_ERROR(error);
  bool writes = recording_writes(shim_handle(env, recording), shim_handle(env, array), &error);
  shim_throw(env, &error);
  return writes;
}

void native_recordingClose(JNIEnv *env, jclass type, jobject recording) {
  recording_close(shim_handle(env, recording));
}

void native_recordingRelease(JNIEnv *env, jclass type, jlong handle) {
  recording_release(shim_pointer(handle));
}
