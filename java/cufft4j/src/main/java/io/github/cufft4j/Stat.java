package io.github.cufft4j;

/** What a device counts. */
@SharedWithC(type = "Stat", prefix = "STAT_")
enum Stat {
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
    return Native.deviceStat(device, Native.code(this));
  }
}
