package io.github.cufft4j;

import java.nio.file.Path;

/** Sets what a fresh device takes its kernels to cost. See tests/fakes/prices.c. */
@SuppressWarnings("restricted")
public final class Prices {
  static {
    System.load(
        Path.of(System.getProperty("fakes.folder"), "prices.so").toAbsolutePath().toString());
  }

  private Prices() {}

  /** Fuses whatever saves a trip through memory. */
  public static Device byTrips(Device dev) {
    replace(dev.handle, false);
    return dev;
  }

  public static Device erratic(Device dev) {
    replace(dev.handle, true);
    return dev;
  }

  private static native void replace(long device, boolean isErratic);
}
