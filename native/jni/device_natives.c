#include "jni/natives.h"
#include "open.h"
#include "ops/device/controls.h"
#include "ops/formula/random_stream.h"
#include "runtime/memory/pinned.h"

static jlong hand_out(JNIEnv *env, Device *device, const Error *error) {
  if (device) device->runtime = &JAVA_RUNTIME;
  return shim_new_handle(env, device, error);
}

jlong native_deviceOpen(JNIEnv *env, jclass type, jint kind, jint ordinal, jint threads) {
  NEW_ERROR(error);
  footprint_collect_if_grown(&device_footprint, &JAVA_RUNTIME, &error);
  return hand_out(env, open_device((DeviceKind)kind, ordinal, threads, &error), &error);
}

jlong native_deviceOpenOn(JNIEnv *env, jclass type, jlong backend, jint threads) {
  NEW_ERROR(error);
  return hand_out(env, open_device_on(shim_pointer(backend), threads, &error), &error);
}

void native_deviceClose(JNIEnv *env, jclass type, jobject device) {
  device_close(shim_handle(env, device));
}

void native_deviceRelease(JNIEnv *env, jclass type, jlong handle) {
  device_close(shim_pointer(handle));
  device_release(shim_pointer(handle));
}

// Called before the device is handed out, so it cannot be closed yet.
jstring native_deviceName(JNIEnv *env, jclass type, jlong handle) {
  const Device *device = shim_pointer(handle);
  return (*env)->NewStringUTF(env, device->queue.backend->name);
}

void native_deviceSynchronize(JNIEnv *env, jclass type, jobject device) {
  RUN_CALL(env, shim_handle(env, device), NEEDS_HOST, device_synchronize(&call));
}

void native_deviceSeed(JNIEnv *env, jclass type, jobject device, jlong seed) {
  RUN_CALL(env, shim_handle(env, device), NEEDS_HOST, device_seed(&call, (uint64_t)seed));
}

jlong native_deviceStat(JNIEnv *env, jclass type, jobject device, jint stat) {
  int64_t value = 0;
  RUN_CALL(env, shim_handle(env, device), UNRECORDED, value = device_stat(&call, (Stat)stat));
  return value;
}

void native_deviceLimitPlans(JNIEnv *env, jclass type, jobject device, jlong plans, jlong bytes) {
  RUN_CALL(env, shim_handle(env, device), UNRECORDED, device_limit_plans(&call, plans, bytes));
}

void native_deviceLimitIdleMemory(JNIEnv *env, jclass type, jobject device, jlong bytes) {
  RUN_CALL(env, shim_handle(env, device), UNRECORDED, device_limit_idle_memory(&call, bytes));
}

void native_deviceLimitMemory(JNIEnv *env, jclass type, jobject device, jlong bytes) {
  RUN_CALL(env, shim_handle(env, device), UNRECORDED, device_limit_memory(&call, bytes));
}

void native_deviceClearPlans(JNIEnv *env, jclass type, jobject device) {
  RUN_CALL(env, shim_handle(env, device), UNRECORDED, device_clear_plans(&call));
}

void native_deviceTrimMemory(JNIEnv *env, jclass type, jobject device) {
  RUN_CALL(env, shim_handle(env, device), UNRECORDED, device_trim_memory(&call));
}

jlong native_pinnedAllocate(JNIEnv *env, jclass type, jobject device, jlong bytes) {
  return MAKE_IN_CALL(env, shim_handle(env, device), UNRECORDED,
                      device_allocate_pinned(&call, bytes));
}

jobject native_pinnedWrap(JNIEnv *env, jclass type, jlong address, jlong bytes) {
  jobject buffer = (*env)->NewDirectByteBuffer(env, shim_pointer(address), bytes);
  if (!buffer) pinned_release(shim_pointer(address));
  return buffer;
}

void native_pinnedRelease(JNIEnv *env, jclass type, jlong address) {
  pinned_release(shim_pointer(address));
}
