package io.github.cufft4j.benchmarks;

import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Fft;
import java.util.Locale;
import java.util.Map;

/** Some hosts throttle their GPU once it has been busy for a while, and their figures mislead. */
final class HostCheck {
  private static final Map<String, Double> USUAL_MICROSECONDS = Map.of("NVIDIA H200", 430.0);
  private static final double MOST_SLOWDOWN = 1.15;
  private static final long NANOSECONDS = 2_000_000_000L;
  private static final int BATCH = 200;

  private HostCheck() {}

  static void refuseIfSlowed(Device dev) {
    Double usual = USUAL_MICROSECONDS.get(dev.name());
    if (usual == null) {
      return;
    }
    double microseconds = timeTransform(dev);
    String finding =
        String.format(
            Locale.ROOT,
            "A 256^3 FFT takes %.0f microseconds, and usually %.0f.",
            microseconds,
            usual);
    if (microseconds > MOST_SLOWDOWN * usual) {
      throw new IllegalStateException(finding + " This GPU is slowed or shared; use another host.");
    }
    System.out.println(finding);
  }

  /** The last batch counts. */
  private static double timeTransform(Device dev) {
    Fft fft = dev.fft(256, 256, 256);
    try (DeviceArray in = dev.array(DType.COMPLEX128, fft.shape());
        DeviceArray out = dev.array(DType.COMPLEX128, fft.shape())) {
      dev.formula("z = complex(rand(), rand())").bind("z", in).run();
      long end = System.nanoTime() + NANOSECONDS;
      long start;
      do {
        start = System.nanoTime();
        for (int i = 0; i < BATCH; i++) {
          fft.forward(in, out);
        }
        dev.synchronize();
      } while (System.nanoTime() < end);
      return (System.nanoTime() - start) / 1e3 / BATCH;
    }
  }
}
