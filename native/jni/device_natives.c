#include "jni/natives.h"
#include "open.h"
#include "runtime/memory/pinned.h"

jlong native_deviceOpen(JNIEnv *env, jclass type, jint kind, jint ordinal, jint threads) {
  NEW_ERROR(error);
  footprint_collect_if_grown(&device_footprint, &JAVA_RUNTIME, &error);
  Device *device = open_device((DeviceKind)kind, ordinal, threads, &error);
  if (device) device->runtime = &JAVA_RUNTIME;
  return shim_new_handle(env, device, &error);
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
  NEW_ERROR(error);
  device_synchronize(shim_handle(env, device), &error);
  shim_throw(env, &error);
}

jlongArray native_deviceFigures(JNIEnv *env, jclass type, jobject device) {
  NEW_ERROR(error);
  union {
    DeviceFigures named;
    int64_t values[sizeof(DeviceFigures) / sizeof(int64_t)];
  } figures;
  if (device_figures(shim_handle(env, device), &figures.named, &error)) {
    return shim_new_longs(env, figures.values, sizeof figures.values / sizeof(int64_t));
  }
  shim_throw(env, &error);
  return NULL;
}

void native_deviceLimitPlans(JNIEnv *env, jclass type, jobject device, jlong plans, jlong bytes) {
  NEW_ERROR(error);
  device_limit_plans(shim_handle(env, device), plans, bytes, &error);
  shim_throw(env, &error);
}

void native_deviceLimitIdleMemory(JNIEnv *env, jclass type, jobject device, jlong bytes) {
  NEW_ERROR(error);
  device_limit_idle_memory(shim_handle(env, device), bytes, &error);
  shim_throw(env, &error);
}

void native_deviceLimitMemory(JNIEnv *env, jclass type, jobject device, jlong bytes) {
  NEW_ERROR(error);
  device_limit_memory(shim_handle(env, device), bytes, &error);
  shim_throw(env, &error);
}

void native_deviceClearPlans(JNIEnv *env, jclass type, jobject device) {
  NEW_ERROR(error);
  device_clear_plans(shim_handle(env, device), &error);
  shim_throw(env, &error);
}

void native_deviceTrimMemory(JNIEnv *env, jclass type, jobject device) {
  NEW_ERROR(error);
  device_trim_memory(shim_handle(env, device), &error);
  shim_throw(env, &error);
}

jlong native_pinnedAllocate(JNIEnv *env, jclass type, jobject device, jlong bytes) {
  NEW_ERROR(error);
  return shim_new_handle(env, pinned_allocate(shim_handle(env, device), bytes, &error), &error);
}

jobject native_pinnedWrap(JNIEnv *env, jclass type, jlong address, jlong bytes) {
  jobject buffer = (*env)->NewDirectByteBuffer(env, shim_pointer(address), bytes);
  if (!buffer) pinned_release(shim_pointer(address));
  return buffer;
}

void native_pinnedRelease(JNIEnv *env, jclass type, jlong address) {
  pinned_release(shim_pointer(address));
}
