#include "jni/natives.h"
#include "open.h"
#include "ops/device/controls.h"
#include "ops/device/interop.h"
#include "ops/formula/random_stream.h"
#include "runtime/memory/pinned.h"

static jlong hand_out(Jni *jni, Device *device) {
  if (device) device->runtime = &JAVA_RUNTIME;
  return jni_new_handle(jni, device);
}

jlong native_deviceOpen(Jni *jni, jint kind, jint ordinal, jint threads) {
  footprint_collect_if_grown(&device_footprint, &JAVA_RUNTIME, &jni->error);
  return hand_out(jni, open_device((DeviceKind)kind, ordinal, threads, &jni->error));
}

jlong native_deviceOpenOn(Jni *jni, jlong backend, jint threads) {
  return hand_out(jni, open_device_on(shim_pointer(backend), threads, &jni->error));
}

void native_deviceClose(Jni *jni, Device *device) {
  device_close(device);
}

void native_deviceRelease(Jni *jni, jlong handle) {
  device_close(shim_pointer(handle));
  device_release(shim_pointer(handle));
}

// Called before the device is handed out, so it cannot be closed yet.
jstring native_deviceName(Jni *jni, Device *device) {
  return (*jni->env)->NewStringUTF(jni->env, device->queue.backend->name);
}

void native_deviceSynchronize(Jni *jni, Device *device) {
  RUN_CALL(device, NEEDS_HOST, device_synchronize(&call));
}

void native_deviceSeed(Jni *jni, Device *device, jlong seed) {
  RUN_CALL(device, NEEDS_HOST, device_seed(&call, (uint64_t)seed));
}

jlong native_deviceStat(Jni *jni, Device *device, jint stat) {
  return CALL_FOR(jlong, device, UNRECORDED, device_stat(&call, (Stat)stat));
}

void native_deviceLimitPlans(Jni *jni, Device *device, jlong plans, jlong bytes) {
  RUN_CALL(device, UNRECORDED, device_limit_plans(&call, plans, bytes));
}

void native_deviceLimitIdleMemory(Jni *jni, Device *device, jlong bytes) {
  RUN_CALL(device, UNRECORDED, device_limit_idle_memory(&call, bytes));
}

void native_deviceLimitMemory(Jni *jni, Device *device, jlong bytes) {
  RUN_CALL(device, UNRECORDED, device_limit_memory(&call, bytes));
}

void native_deviceClearPlans(Jni *jni, Device *device) {
  RUN_CALL(device, UNRECORDED, device_clear_plans(&call));
}

void native_deviceTrimMemory(Jni *jni, Device *device) {
  RUN_CALL(device, UNRECORDED, device_trim_memory(&call));
}

jlong native_pinnedAllocate(Jni *jni, Device *device, jlong bytes) {
  return jni_new_handle(jni,
                        CALL_FOR(void *, device, UNRECORDED, device_allocate_pinned(&call, bytes)));
}

jobject native_pinnedWrap(Jni *jni, jlong address, jlong bytes) {
  jobject buffer = (*jni->env)->NewDirectByteBuffer(jni->env, shim_pointer(address), bytes);
  if (!buffer) pinned_release(shim_pointer(address));
  return buffer;
}

void native_pinnedRelease(Jni *jni, jlong address) {
  pinned_release(shim_pointer(address));
}

jlong native_interopAddress(Jni *jni, Array *array) {
  return CALL_FOR(jlong, array->device, NEEDS_HOST, (intptr_t)interop_address(&call, array));
}

jlong native_interopStream(Jni *jni, Device *device) {
  return CALL_FOR(jlong, device, NEEDS_HOST, (intptr_t)interop_stream(&call));
}

jlong native_interopView(Jni *jni, Device *device, jlong address, jint dtype, const PerAxis *dims) {
  Shape shape = jni_shape(jni, "shape", dims);
  return MAKE_IN_CALL(device, interop_view(&call, shim_pointer(address), (DType)dtype, &shape));
}
