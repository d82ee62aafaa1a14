#include "jni/natives.h"
#include "runtime/recording/recording.h"

jlong native_recordingBegin(JNIEnv *env, jclass type, jobject device) {
  NEW_ERROR(error);
  return shim_new_handle(env, recording_begin(shim_handle(env, device), &error), &error);
}

jlong native_recordingFinish(JNIEnv *env, jclass type, jobject recording) {
  NEW_ERROR(error);
  int64_t commands = 0;
  recording_finish(shim_handle(env, recording), &commands, &error);
  shim_throw(env, &error);
  return commands;
}

void native_recordingRun(JNIEnv *env, jclass type, jobject recording, jlong times, jboolean waits) {
  NEW_ERROR(error);
  recording_run(shim_handle(env, recording), times, waits, &error);
  shim_throw(env, &error);
}

jlong native_recordingRunUntil(JNIEnv *env, jclass type, jobject recording, jobject done,
                               jlong made, jlong limit) {
  NEW_ERROR(error);
  Loop loop = {.replays = made, .limit = limit};
  recording_run_until(shim_handle(env, recording), shim_handle(env, done), &loop, &error);
  shim_throw(env, &error);
  return loop.stopped ? -loop.replays : loop.replays;
}

void native_recordingClose(JNIEnv *env, jclass type, jobject recording) {
  recording_close(shim_handle(env, recording));
}

void native_recordingRelease(JNIEnv *env, jclass type, jlong handle) {
  recording_release(shim_pointer(handle));
}
