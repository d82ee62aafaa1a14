package io.github.cufft4j;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.cufft4j.Settings.Kind;
import java.util.stream.Stream;

/**
 * The devices under test. With -Dcufft4j.device=gpu, a missing GPU throws here. -Dbackends=GPU
 * leaves the others out.
 */
public final class Backends {
  // More than a small machine has cores, so that the threaded paths run everywhere.
  private static final int THREADS = 5;

  private Backends() {}

  public static Stream<String> kinds() {
    String wanted = System.getProperty("backends", ".*");
    return Stream.of("CPU", "STAGED", "GPU")
        .filter(kind -> kind.matches(wanted) && (!kind.equals("GPU") || hasGpu()));
  }

  public static Device open(String kind, int threads) {
    return kind.equals("STAGED")
        ? StagedBackend.open(threads)
        : Device.open(Kind.valueOf(kind), 0, threads);
  }

  public static Stream<Device> all() {
    return kinds().map(kind -> kind.equals("GPU") ? gpu() : open(kind, THREADS));
  }

  public static boolean hasGpu() {
    try (Device device = Device.open()) {
      return device.isGpu();
    }
  }

  public static Device gpu() {
    assumeTrue(hasGpu(), "needs a GPU");
    return Device.openGpu(Settings.device().gpu());
  }

  /** For thousands of steps, which the staged device would interpret to no further gain. */
  public static void skipIfStaged(Device dev) {
    assumeTrue(!dev.name().contains("staged"), "too long for the staged device");
  }

  /** Whether tests/emulation plays this GPU. */
  public static boolean isEmulated(Device dev) {
    return dev.name().startsWith("Emulated");
  }
}
