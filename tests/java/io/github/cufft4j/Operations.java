package io.github.cufft4j;

import static io.github.cufft4j.Numbers.filled;
import static io.github.cufft4j.Numbers.oneTo;
import static io.github.cufft4j.Numbers.random;
import static io.github.cufft4j.Numbers.rows;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;

/** A small use of each part of the API, with random sizes and a result that is known exactly. */
public final class Operations {
  public static final List<BiConsumer<Device, Random>> ALL =
      List.of(
          Operations::fft,
          Operations::batch,
          Operations::convolve,
          Operations::lookUp,
          Operations::multiply,
          Operations::scatter,
          Operations::record,
          Operations::pinned);

  private Operations() {}

  public static void runAny(Device dev, Random random) {
    ALL.get(random.nextInt(ALL.size())).accept(dev, random);
  }

  private static void fft(Device dev, Random random) {
    int n = 64 << random.nextInt(10);
    double value = random.nextInt(100);
    assertEquals(n * value, dev.realFft(n).forwardCopy(filled(n, value))[0], 1e-6);
  }

  private static void batch(Device dev, Random random) {
    int rows = 100 * (1 + random.nextInt(4));
    double value = random.nextInt(100);
    double[][] data = rows(filled(rows * 1024, value), rows);
    dev.fft(rows, 512).axes(1).forward(data);
    assertEquals(512 * value, data[random.nextInt(rows)][1], 1e-9);
  }

  private static void convolve(Device dev, Random random) {
    int taps = 1 + random.nextInt(8);
    try (Convolution box =
        dev.convolution(filled(taps, 1), 3000)
            .boundary(Boundary.WRAP)
            .algorithm(
                random.nextBoolean() ? Convolution.Algorithm.FFT : Convolution.Algorithm.DIRECT)) {
      assertArrayEquals(filled(3000, 2 * taps), box.adjointCopy(filled(3000, 2)), 1e-12);
    }
  }

  private static void lookUp(Device dev, Random random) {
    double[] at = random(1 + random.nextInt(5000), random.nextInt());
    try (Interpolator line =
        dev.interpolator(Interpolation.CUBIC, new double[] {-1, 0, 1}, Axis.uniform(-1, 1, 3))) {
      assertArrayEquals(at, line.at(at), 1e-15);
    }
  }

  private static void multiply(Device dev, Random random) {
    int n = 1 + random.nextInt(100);
    try (Matrix ones = dev.matrix(filled(n * n, 1), n, n)) {
      assertArrayEquals(filled(n, n * (n + 1) / 2.0), ones.multiplyTransposed(oneTo(n)));
      assertEquals(n, ones.dominantEigenpair(1e-12, 10).value(), 1e-10);
    }
  }

  private static void scatter(Device dev, Random random) {
    int count = 1 + random.nextInt(300);
    double[] x = random(count, random.nextInt());
    try (Nufft nufft = dev.nufft(1e-5, 2, 2, 2).setPoints(x, x, x)) {
      double[] modes = new double[16];
      nufft.toModes(filled(2 * count, 1), modes);
      assertEquals(count, modes[0], 3e-5 * count);
    }
  }

  /** Leaves its arrays and its recording to the collector half of the time. */
  private static void record(Device dev, Random random) {
    int times = 1 + random.nextInt(5);
    DeviceArray z = dev.array(DType.COMPLEX128, 32, 32);
    DeviceArray total = dev.array(DType.FLOAT64);
    Formula add = dev.formula("z += 1; total = sum(re(z))").bind("z", z).bind("total", total);
    Recording step =
        dev.record(
            () -> {
              dev.fft(32, 32).forward(z);
              dev.fft(32, 32).inverse(z.rollInto(z, 0, 32));
              add.run();
            });
    step.run(times);
    assertEquals(1024 * times, total.toDoubleArray()[0], 1e-9);
    if (random.nextBoolean()) {
      step.close();
      z.close();
    }
  }

  private static void pinned(Device dev, Random random) {
    double[] values = random(512, random.nextInt());
    try (DeviceArray array = dev.array(DType.FLOAT64, 512)) {
      assertArrayEquals(
          values, array.copyFrom(dev.pinnedDoubles(512).put(0, values)).toDoubleArray());
    }
  }
}
