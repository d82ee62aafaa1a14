package io.github.cufft4j;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.cufft4j.Settings.Kind;
import java.util.stream.Stream;

/** The devices under test. With -Dcufft4j.device=gpu, a missing GPU throws here. */
public final class Backends {
  // More than a small machine has cores, so that the threaded paths run everywhere.
  private static final int THREADS = 5;

  private Backends() {}

  static Stream<Device> all() {
    Stream<Kind> kinds =
        hasGpu()
            ? Stream.of(Kind.CPU, Kind.STAGED_CPU, Kind.GPU)
            : Stream.of(Kind.CPU, Kind.STAGED_CPU);
    return kinds.map(kind -> kind == Kind.GPU ? gpu() : Device.open(kind, 0, THREADS));
  }

  public static boolean hasGpu() {
    try (Device device = Device.open()) {
      return device.isGpu();
    }
  }

  static Device gpu() {
    assumeTrue(hasGpu(), "needs a GPU");
    return Device.openGpu(Settings.device().gpu());
  }
}
