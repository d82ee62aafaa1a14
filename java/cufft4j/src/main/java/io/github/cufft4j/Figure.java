package io.github.cufft4j;

/** The fields of DeviceFigures in native/runtime/device.h. */
enum Figure {
  PLANS,
  PLAN_BYTES,
  PLANS_MADE,
  MAX_PLANS,
  MAX_PLAN_BYTES,
  USED_BYTES,
  IDLE_BYTES,
  MAX_IDLE_BYTES,
  ALLOCATIONS,
  STAGING_BYTES,
  MAX_BYTES;

  long of(Device device) {
    return Native.deviceFigures(device)[Native.code(this)];
  }
}
