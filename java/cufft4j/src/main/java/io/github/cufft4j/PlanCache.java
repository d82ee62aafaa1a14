package io.github.cufft4j;

/**
 * A live view of a device's FFT plans and compiled formulas, which count as plans too. A transform
 * needs one plan, or a few if its axes are more than three or not adjacent. Past either limit the
 * least recently used plans are dropped.
 */
public final class PlanCache {
  private final Device device;

  PlanCache(Device device) {
    this.device = device;
  }

  /** Returns the number of plans held. */
  public long size() {
    return Stat.PLANS.of(device);
  }

  /** Returns the bytes charged to the plans held: their tables, and the work area each needs. */
  public long bytes() {
    return Stat.PLAN_BYTES.of(device);
  }

  /** Returns how many plans the device has ever made. In a steady loop this stands still. */
  public long plansMade() {
    return Stat.PLANS_MADE.of(device);
  }

  /** Returns the limit on {@link #size}: 128 unless set. */
  public long maxPlans() {
    return Stat.MAX_PLANS.of(device);
  }

  /** Returns the limit on {@link #bytes}: a quarter of the device's memory unless set. */
  public long maxBytes() {
    return Stat.MAX_PLAN_BYTES.of(device);
  }

  /** Sets both limits and applies them at once. A plan that does not fit is made at every use. */
  public void setLimits(long maxPlans, long maxBytes) {
    Native.deviceLimitPlans(device, maxPlans, maxBytes);
  }

  /** Drops every plan. */
  public void clear() {
    Native.deviceClearPlans(device);
  }

  @Override
  public String toString() {
    return Stat.describe(
        device,
        "PlanCache",
        () ->
            "%s plans of at most %s, %s bytes, %s made"
                .formatted(size(), maxPlans(), bytes(), plansMade()));
  }
}
