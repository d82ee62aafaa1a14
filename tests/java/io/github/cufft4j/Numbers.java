package io.github.cufft4j;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.function.Executable;

/** Test data, and assertions on it. */
public final class Numbers {
  public static final double DOUBLE_ERROR = 2e-15;
  public static final double FLOAT_ERROR = 1e-6;

  private Numbers() {}

  /** Exact in float too, so that one reference serves both precisions. */
  public static double[] random(long count, long seed) {
    return new SplittableRandom(seed).doubles(count, -1, 1).map(x -> (float) x).toArray();
  }

  public static long size(long[] shape) {
    return Arrays.stream(shape).reduce(1, Math::multiplyExact);
  }

  public static double[] oneTo(int n) {
    return IntStream.rangeClosed(1, n).asDoubleStream().toArray();
  }

  public static double[] filled(int count, double value) {
    double[] values = new double[count];
    Arrays.fill(values, value);
    return values;
  }

  public static double[] times(double[] values, double factor) {
    return Arrays.stream(values).map(x -> x * factor).toArray();
  }

  public static float[] floats(double[] values) {
    float[] narrow = new float[values.length];
    for (int i = 0; i < values.length; i++) {
      narrow[i] = (float) values[i];
    }
    return narrow;
  }

  public static double[] doubles(float[] values) {
    return IntStream.range(0, values.length).mapToDouble(i -> values[i]).toArray();
  }

  public static double[] complex(double[] re) {
    return IntStream.range(0, 2 * re.length).mapToDouble(i -> i % 2 == 0 ? re[i / 2] : 0).toArray();
  }

  /** The real parts for 0, the imaginary for 1. */
  public static double[] part(double[] complex, int which) {
    return IntStream.range(0, complex.length / 2)
        .mapToDouble(i -> complex[2 * i + which])
        .toArray();
  }

  public static double[][] rows(double[] flat, int count) {
    int length = flat.length / count;
    return IntStream.range(0, count)
        .mapToObj(row -> Arrays.copyOfRange(flat, row * length, (row + 1) * length))
        .toArray(double[][]::new);
  }

  public static double[][][] planes(double[] flat, int count, int height) {
    return Arrays.stream(rows(flat, count))
        .map(plane -> rows(plane, height))
        .toArray(double[][][]::new);
  }

  public static double[] flatten(double[][] rows) {
    return Arrays.stream(rows).flatMapToDouble(Arrays::stream).toArray();
  }

  public static double[] flatten(double[][][] planes) {
    return flatten(Arrays.stream(planes).flatMap(Arrays::stream).toArray(double[][]::new));
  }

  public static DeviceArray upload(Device dev, DType dtype, double[] values, long... shape) {
    DeviceArray array = dev.array(dtype, shape);
    return dtype.isDouble() ? array.copyFrom(values) : array.copyFrom(floats(values));
  }

  public static double[] download(DeviceArray array) {
    return array.dtype().isDouble() ? array.toDoubleArray() : doubles(array.toFloatArray());
  }

  /** In the L2 norm. Equal arrays give 0, even if they hold only zeros. */
  public static double relativeError(double[] expected, double[] actual) {
    double missed = 0;
    double total = 0;
    for (int i = 0; i < expected.length; i++) {
      missed += (actual[i] - expected[i]) * (actual[i] - expected[i]);
      total += expected[i] * expected[i];
    }
    return missed == 0 ? 0 : Math.sqrt(missed / total);
  }

  /** Bounds the relative L2 error. */
  public static void assertClose(double[] expected, double[] actual, double limit, String what) {
    assertEquals(expected.length, actual.length, what);
    double error = relativeError(expected, actual);
    assertTrue(error <= limit, what + ": error " + error);
  }

  public static void assertContains(String message, String... parts) {
    for (String part : parts) {
      assertTrue(message.contains(part), "'" + part + "' is missing from: " + message);
    }
  }

  public static void assertMessage(
      Class<? extends Throwable> type, Executable call, String... parts) {
    assertContains(assertThrows(type, call).getMessage(), parts);
  }

  public static void assertRefused(Executable call, String... parts) {
    assertMessage(IllegalArgumentException.class, call, parts);
  }
}
