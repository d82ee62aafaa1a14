package io.github.cufft4j.interpolation;

import static io.github.cufft4j.Numbers.assertMessage;
import static io.github.cufft4j.Numbers.assertRefused;
import static io.github.cufft4j.Numbers.filled;
import static io.github.cufft4j.Numbers.random;
import static io.github.cufft4j.Numbers.times;
import static io.github.cufft4j.Numbers.upload;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.cufft4j.Axis;
import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.HostData;
import io.github.cufft4j.Interpolation;
import io.github.cufft4j.Interpolator;
import io.github.cufft4j.OnEveryBackend;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class InterpolatorTest {
  private static final double[] WIND = {
    7.3, 7.2, 8, 9.9, 10.3, 9, 7.2, 8.9, 12.42, 12.1, 10.8, 8.3
  };
  private static final double NAN = Double.NaN;
  private static final double INFINITY = Double.POSITIVE_INFINITY;

  private static void assertWind(Device dev, Interpolation method, double... expected) {
    Interpolator wind = dev.interpolator(method, WIND, Axis.periodic(0, 360, 12));
    assertArrayEquals(expected, wind.at(new double[] {15, 100, 225, 345}), 1e-11);
    assertArrayEquals(filled(3, expected[3]), wind.at(new double[] {-15, 705, 345 + 360e9}), 1e-11);
  }

  @OnEveryBackend
  void periodicWindTable(Device dev) {
    assertWind(dev, Interpolation.NEAREST, 7.3, 9.9, 8.9, 8.3);
    assertWind(dev, Interpolation.LINEAR, 7.25, 10.033333333333, 10.66, 7.8);
    assertWind(
        dev, Interpolation.CUBIC, 7.176009615385, 10.257185185185, 10.883355769231, 7.594817307692);
    assertWind(
        dev,
        Interpolation.MONOTONE,
        7.227272727273,
        10.101610305958,
        10.946590038314,
        7.644155844156);
    double[] fine = dev.resampler(new long[] {12}, new long[] {360}).resampleCopy(WIND);
    assertArrayEquals(
        new double[] {7.277353629149, 10.264225149111, 11.000174303736, 7.493845132905},
        new double[] {fine[15], fine[100], fine[225], fine[345]},
        1e-11);
  }

  @OnEveryBackend
  void unevenNodesAtAnyScale(Device dev) {
    for (double scale : new double[] {1, -1e200, 1e-200}) {
      Axis nodes = Axis.of(times(new double[] {0, 1, 2.5, 4, 7}, scale));
      double[] values = {1, 3, 2, 5, 4};
      double[] at = times(new double[] {0.5, 3, 6}, scale);
      assertArrayEquals(
          new double[] {2.609764309764, 2.527048260382, 7.933108866442},
          dev.interpolator(Interpolation.CUBIC, values, nodes).at(at),
          1e-11);
      assertArrayEquals(
          new double[] {2.383333333333, 2.777777777778, 4.703703703704},
          dev.interpolator(Interpolation.MONOTONE, values, nodes).at(at),
          1e-11);
    }
  }

  /** A not-a-knot spline reproduces any cubic. */
  @OnEveryBackend
  void manyPointsOnACubicSurface(Device dev) {
    double[][] table = new double[41][50];
    for (int i = 0; i < 41; i++) {
      double y = i / 20.0 - 1;
      Arrays.setAll(table[i], j -> surface(y, j / 24.5 - 1));
    }
    double[] y = random(300_000, 1);
    double[] x = random(300_000, 2);
    double[] expected = new double[x.length];
    Arrays.setAll(expected, i -> surface(y[i], x[i]));
    assertArrayEquals(
        expected,
        dev.interpolator(
                Interpolation.CUBIC, table, Axis.uniform(-1, 1, 41), Axis.uniform(-1, 1, 50))
            .at(y, x),
        1e-13);
  }

  private static double surface(double y, double x) {
    return y * y * y * (1 + x * x) - x * x * x + x * y;
  }

  @OnEveryBackend
  void outsideTheTable(Device dev) {
    double[] wild = {-1, 0.5, NAN, INFINITY, -1e308, 2};
    for (Axis axis : new Axis[] {Axis.uniform(0, 2, 3), Axis.of(0, 1, 2)}) {
      for (Interpolation method : Interpolation.values()) {
        Interpolator table = dev.interpolator(method, new double[] {10, 20, 30}, axis);
        double half = method == Interpolation.NEAREST ? 10 : 15;
        assertArrayEquals(
            new double[] {10, half, NAN, 30, 10, 30}, table.clampOutside().at(wild), 1e-13);
        assertArrayEquals(
            new double[] {7, half, NAN, 7, 7, 30}, table.fillOutside(7).at(wild), 1e-13);
        assertArrayEquals(new double[] {NAN}, table.at(new double[] {NAN}));
        DeviceArray points = upload(dev, DType.FLOAT64, wild, 6);
        assertRefused(
            () -> table.at(new double[] {1, 2.5, 3}), "coordinates[0][1]", "0 to 2", "given 2.5");
        assertRefused(
            () -> table.throwOutside().atInto(points, points), "coordinates[0][0]", "given -1");
        assertArrayEquals(wild, points.toDoubleArray());
        table.atInto(points, points);
        assertArrayEquals(
            new double[] {NAN, half, NAN, NAN, NAN, 30}, points.toDoubleArray(), 1e-13);
      }
    }
    Interpolator ring =
        dev.interpolator(Interpolation.CUBIC, filled(4, 3), Axis.periodic(1, 0.1, 4));
    assertArrayEquals(new double[] {3, 3, NAN, NAN, 3, 3}, ring.clampOutside().at(wild), 1e-14);
    assertRefused(() -> ring.at(wild), "coordinates[0][3]", "finite");
  }

  @OnEveryBackend
  void floatAtTheEndOfTheAxisIsInside(Device dev) {
    Interpolator table =
        dev.interpolator(Interpolation.LINEAR, new float[] {1, 2}, Axis.uniform(-0.1, 0.1, 2));
    assertArrayEquals(new float[] {1, 2}, table.at(new float[] {-0.1f, 0.1f}));
    assertArrayEquals(new double[] {1.5}, table.at(new double[] {0}));
    assertEquals(0, table.at(new double[0]).length);
  }

  @Test
  void badAxes() {
    assertRefused(() -> Axis.of(0, 2, 1), "nodes[2]", "unsorted");
    assertRefused(() -> Axis.of(0, 1, 1), "nodes[2]", "repeated");
    assertRefused(() -> Axis.of(0, NAN), "nodes[1]", "not finite");
    assertRefused(() -> Axis.of(1), "nodes", "at least 2", "given 1");
    assertRefused(() -> Axis.uniform(1, 1, 5), "first, last");
    assertRefused(() -> Axis.uniform(0, 1, 1), "samples", "given 1");
    assertRefused(() -> Axis.periodic(0, 0, 5), "period");
  }

  @OnEveryBackend
  void badTablesAndPoints(Device dev) {
    Axis three = Axis.uniform(0, 1, 3);
    assertRefused(
        () -> dev.interpolator(Interpolation.LINEAR, new double[6], three),
        "values",
        "needed 3",
        "given 6");
    assertRefused(
        () -> dev.interpolator(Interpolation.LINEAR, new double[3][4], three, three),
        "values",
        "[3, 3]",
        "[3, 4]");
    assertRefused(
        () -> dev.interpolator(Interpolation.MONOTONE, new double[9], three, three), "MONOTONE");
    assertRefused(
        () -> dev.interpolator(Interpolation.LINEAR, new double[81], three, three, three, three),
        "axes",
        "given 4");
    Interpolator table = dev.interpolator(Interpolation.LINEAR, new double[9], three, three);
    assertRefused(() -> table.at(new double[2]), "coordinates", "needed 2", "given 1");
    assertRefused(
        () -> table.at(new double[2], new double[3]), "coordinates[1]", "needed 2", "given 3");
    assertRefused(
        () ->
            table.onGridInto(
                HostData.of(new double[5]), HostData.of(new double[2]), HostData.of(new double[3])),
        "out",
        "needed 6");
    table.close();
    assertMessage(
        IllegalStateException.class,
        () -> table.at(new double[1], new double[1]),
        "interpolator is closed");
  }
}
