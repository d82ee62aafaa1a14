package io.github.cufft4j.matrix;

import static io.github.cufft4j.Numbers.DOUBLE_ERROR;
import static io.github.cufft4j.Numbers.FLOAT_ERROR;
import static io.github.cufft4j.Numbers.assertClose;
import static io.github.cufft4j.Numbers.assertRefused;
import static io.github.cufft4j.Numbers.doubles;
import static io.github.cufft4j.Numbers.filled;
import static io.github.cufft4j.Numbers.flatten;
import static io.github.cufft4j.Numbers.floats;
import static io.github.cufft4j.Numbers.oneTo;
import static io.github.cufft4j.Numbers.random;
import static io.github.cufft4j.Numbers.rows;
import static io.github.cufft4j.Numbers.times;
import static io.github.cufft4j.Numbers.upload;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Eigenpair;
import io.github.cufft4j.Formula;
import io.github.cufft4j.HostData;
import io.github.cufft4j.Matrix;
import io.github.cufft4j.Numbers;
import io.github.cufft4j.OnEveryBackend;
import io.github.cufft4j.RunInterruptedException;
import java.util.Arrays;
import java.util.stream.IntStream;

class MatrixTest {
  private static double[] product(
      double[] entries, int rows, int columns, double[] x, boolean transposed) {
    return IntStream.range(0, transposed ? columns : rows)
        .mapToDouble(
            i ->
                IntStream.range(0, x.length)
                    .mapToDouble(
                        j -> x[j] * entries[transposed ? j * columns + i : i * columns + j])
                    .sum())
        .toArray();
  }

  private static Eigenpair eigenpair(Device dev, double[]... rows) {
    return dev.matrix(rows).dominantEigenpair(1e-12, 1000);
  }

  /** On a GPU, the kernel that adds up a sum's parts starts before they are written. */
  @OnEveryBackend
  void longSumsInQuickSuccession(Device dev) {
    int rows = 3000;
    int columns = 100;
    int rounds = 200;
    Matrix ones = dev.matrix(filled(rows * columns, 1), rows, columns);
    DeviceArray x = dev.array(DType.FLOAT64, rows);
    DeviceArray y = dev.array(DType.FLOAT64, columns);
    DeviceArray total = dev.array(DType.FLOAT64);
    Formula step = dev.formula("x += 1; total = total + sum(x)").bind("x", x).bind("total", total);
    for (int round = 0; round < rounds; round++) {
      step.run();
      ones.multiplyTransposed(1, x, 1, y);
    }
    double expected = rows * rounds * (rounds + 1) / 2.0;
    assertArrayEquals(filled(columns, expected), y.toDoubleArray());
    assertArrayEquals(filled(1, expected), total.toDoubleArray());
  }

  @OnEveryBackend
  void productsOfEveryProportion(Device dev) {
    int[][] shapes = {
      {1, 1},
      {3, 2},
      {7, 5},
      {33, 65},
      {130, 200},
      {513, 1025},
      {3, 200_001},
      {200_001, 3},
      {9001, 70},
      {1, 5000},
      {5000, 1}
    };
    for (int[] shape : shapes) {
      // Positive entries, so that the relative error of a single sum is meaningful.
      double[] entries =
          Arrays.stream(random((long) shape[0] * shape[1], 1)).map(Math::abs).toArray();
      for (boolean transposed : new boolean[] {false, true}) {
        double[] x = Arrays.stream(random(shape[transposed ? 0 : 1], 2)).map(Math::abs).toArray();
        double[] expected = product(entries, shape[0], shape[1], x, transposed);
        String what = Arrays.toString(shape) + (transposed ? " transposed" : "");
        try (Matrix wide = dev.matrix(entries, shape[0], shape[1]);
            Matrix narrow = dev.matrix(floats(entries), shape[0], shape[1])) {
          assertClose(
              expected,
              transposed ? wide.multiplyTransposed(x) : wide.multiply(x),
              DOUBLE_ERROR,
              what);
          assertClose(
              expected,
              doubles(
                  transposed ? narrow.multiplyTransposed(floats(x)) : narrow.multiply(floats(x))),
              FLOAT_ERROR,
              what);
          DeviceArray y = upload(dev, DType.FLOAT64, expected, expected.length);
          if (transposed) {
            wide.multiplyTransposed(2, HostData.of(x), 3, y);
          } else {
            wide.multiply(2, HostData.of(x), 3, y);
          }
          assertClose(times(expected, 5), y.toDoubleArray(), DOUBLE_ERROR, what);
        }
      }
    }
  }

  @OnEveryBackend
  void zeroBetaIgnoresTheOldVector(Device dev) {
    DeviceArray y = upload(dev, DType.FLOAT64, filled(2, Double.NaN), 2);
    dev.matrix(new double[][] {{1, 2}, {3, 4}})
        .multiply(upload(dev, DType.FLOAT64, oneTo(2), 2), y);
    assertArrayEquals(new double[] {5, 11}, y.toDoubleArray());
  }

  @OnEveryBackend
  void spectralNorm(Device dev) {
    double[][] b = new double[100][100];
    for (int i = 0; i < 100; i++) {
      int row = i;
      Arrays.setAll(
          b[i], j -> IntStream.range(0, 100).mapToDouble(k -> entry(k, row) * entry(k, j)).sum());
    }
    Eigenpair pair = eigenpair(dev, b);
    assertEquals(1.274219991, Math.sqrt(pair.value()), 1e-9);
    assertClose(
        times(pair.vector(), pair.value()),
        product(flatten(b), 100, 100, pair.vector(), false),
        2e-12,
        "A v");
    assertArrayEquals(pair.vector(), eigenpair(dev, b).vector());
  }

  private static double entry(int i, int j) {
    return 1 / ((i + j) * (i + j + 1) / 2.0 + i + 1);
  }

  @OnEveryBackend
  void signsSurviveAtAnyScale(Device dev) {
    for (double scale : new double[] {1, 1e200, 1e-200}) {
      Eigenpair negative =
          eigenpair(dev, rows(times(new double[] {-3, 0, 0, 0, 2, 0, 0, 0, 1}, scale), 3));
      assertTrue(negative.converged() && negative.residual() <= 1e-12);
      assertEquals(-3, negative.value() / scale, 1e-12);
      assertArrayEquals(new double[] {1, 0, 0}, negative.vector(), 1e-11);
      Eigenpair tied = eigenpair(dev, rows(times(new double[] {2, -1, -1, 2}, scale), 2));
      assertEquals(3, tied.value() / scale, 1e-12);
      assertArrayEquals(new double[] {Math.sqrt(0.5), -Math.sqrt(0.5)}, tied.vector(), 1e-11);
    }
  }

  @OnEveryBackend
  void startVectorIsUsed(Device dev) {
    Eigenpair pair =
        dev.matrix(new float[][] {{2, -1}, {-1, 2}})
            .dominantEigenpair(1e-6, 100, new double[] {-1e300, -1e300});
    assertEquals(1, pair.value(), 1e-6);
    assertEquals(1, pair.iterations());
    assertArrayEquals(filled(2, Math.sqrt(0.5)), pair.vector(), 1e-7);
  }

  @OnEveryBackend
  void failureToConvergeIsReported(Device dev) {
    Eigenpair flipping = eigenpair(dev, new double[] {1, 0}, new double[] {0, -1});
    assertFalse(flipping.converged());
    assertEquals(1000, flipping.iterations());
    assertFalse(eigenpair(dev, new double[] {0, -1}, new double[] {1, 0}).converged());
    assertFalse(eigenpair(dev, new double[] {0, 0}, new double[] {0, Double.NaN}).converged());
    assertFalse(
        eigenpair(dev, new double[] {1, 0}, new double[] {0, Double.POSITIVE_INFINITY})
            .converged());
    Eigenpair zero = eigenpair(dev, new double[1500][1500]);
    assertTrue(zero.converged());
    assertEquals(0, zero.value(), 0);
    assertEquals(1, Arrays.stream(zero.vector()).map(x -> x * x).sum(), 1e-14);
  }

  @OnEveryBackend
  void badInput(Device dev) {
    assertRefused(() -> dev.matrix(new double[][] {{1, 2}, {3}}), "rows[1]", "ragged");
    assertRefused(() -> dev.matrix(new double[0][]), "rows is empty");
    assertRefused(
        () -> dev.matrix(dev.array(DType.COMPLEX64, 2, 2)).dominantEigenpair(0, 1),
        "real",
        "COMPLEX64");
    Matrix wide = dev.matrix(new double[2][3]);
    assertRefused(() -> wide.multiply(new double[2]), "x", "needed 3", "given 2");
    assertRefused(() -> wide.multiply(new float[3]), "x", "doubles");
    assertRefused(() -> wide.dominantEigenpair(1e-9, 10), "square", "[2, 3]");
    Matrix square = dev.matrix(new double[2][2]);
    DeviceArray x = dev.array(DType.FLOAT64, 2);
    assertRefused(() -> square.multiply(x, x), "y", "overlaps");
    assertRefused(() -> square.dominantEigenpair(Double.NaN, 10), "tolerance");
    assertRefused(() -> square.dominantEigenpair(1e-9, 0), "maxIterations");
    assertRefused(() -> square.dominantEigenpair(1e-9, 10, x), "start", "not all zero");
    assertRefused(() -> square.dominantEigenpair(1e-9, 10, new double[3]), "start", "needed 2");
  }

  /** The values are the largest roots of x^2 - x/2 - 1 and x^3 - x^2 - 1. */
  @OnEveryBackend
  void smallEntriesStillDecideTheValue(Device dev) {
    Eigenpair fish =
        dev.matrix(new double[][] {{0, 1e6}, {1e-6, 0.5}}).dominantEigenpair(1e-6, 1000);
    assertTrue(fish.converged());
    assertEquals(1.28077641, fish.value(), 2e-6);
    Matrix delayed = dev.matrix(new double[][] {{1, 0, 1e20}, {1e-10, 0, 0}, {0, 1e-10, 0}});
    assertEquals(1.465571232, delayed.dominantEigenpair(1e-6, 1000).value(), 2e-6);
    assertFalse(delayed.dominantEigenpair(1e-6, 3).converged());
  }

  @OnEveryBackend
  void entriesThatTendToZeroDoNotDelayItMuch(Device dev) {
    double[][] diagonal = new double[300][300];
    for (int i = 0; i < 300; i++) {
      diagonal[i][i] = i == 7 ? 2 : 1;
    }
    Eigenpair pair = dev.matrix(diagonal).dominantEigenpair(1e-6, 40);
    assertTrue(pair.converged(), pair.toString());
    assertEquals(2, pair.value(), 1e-9);
  }

  @OnEveryBackend
  void longSumsOfEqualFloatsDoNotDrift(Device dev) {
    int n = 3_000_000;
    float[] entries = Numbers.floats(Numbers.filled(n, 0.3));
    float[] ones = Numbers.floats(Numbers.filled(n, 1));
    float[] total = new float[1];
    dev.matrix(entries, 1, n).multiply(HostData.of(ones), HostData.of(total));
    assertEquals(900_000, total[0], 2);
    dev.matrix(entries, n, 1).multiplyTransposed(HostData.of(ones), HostData.of(total));
    assertEquals(900_000, total[0], 2);
  }

  /** A rotation has no real eigenvalue, so the iteration would never end. */
  @OnEveryBackend
  void onlyALongIterationIsInterrupted(Device dev) {
    Matrix rotation = dev.matrix(new double[][] {{0.6, -0.8}, {0.8, 0.6}});
    Thread.currentThread().interrupt();
    try {
      assertEquals(
          3,
          dev.matrix(new double[][] {{3, 0}, {0, 2}}).dominantEigenpair(1e-10, 1000).value(),
          1e-9);
      assertThrows(
          RunInterruptedException.class, () -> rotation.dominantEigenpair(0, Integer.MAX_VALUE));
    } finally {
      assertTrue(Thread.interrupted());
    }
  }
}
