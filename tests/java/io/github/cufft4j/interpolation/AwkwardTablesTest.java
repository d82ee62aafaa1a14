package io.github.cufft4j.interpolation;

import static io.github.cufft4j.Numbers.assertClose;
import static io.github.cufft4j.Numbers.assertRefused;
import static io.github.cufft4j.Numbers.filled;
import static io.github.cufft4j.Numbers.floats;
import static io.github.cufft4j.Numbers.oneTo;
import static io.github.cufft4j.Numbers.times;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.github.cufft4j.Axis;
import io.github.cufft4j.Device;
import io.github.cufft4j.Interpolation;
import io.github.cufft4j.Interpolator;
import io.github.cufft4j.OnEveryBackend;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Tables with gaps, crowded nodes, and numbers near the ends of the range. */
class AwkwardTablesTest {
  private static final double NAN = Double.NaN;
  private static final double INFINITY = Double.POSITIVE_INFINITY;
  private static final List<Interpolation> LOCAL =
      List.of(Interpolation.LINEAR, Interpolation.MONOTONE);

  @OnEveryBackend
  void gapSpoilsOnlyTheIntervalsBesideIt(Device dev) {
    double[] at = {1, 3, 0.5, 4, 1.5, 2};
    for (double gap : new double[] {NAN, INFINITY, -INFINITY}) {
      double[] values = {5, 6, gap, 8, 9};
      for (Axis axis : List.of(Axis.uniform(0, 4, 5), Axis.of(0, 1, 2, 3, 4))) {
        for (Interpolation method : LOCAL) {
          assertArrayEquals(
              new double[] {6, 8, 5.5, 9, gap, gap}, dev.interpolator(method, values, axis).at(at));
        }
        assertArrayEquals(
            filled(6, NAN), dev.interpolator(Interpolation.CUBIC, values, axis).at(at));
      }
    }
  }

  @OnEveryBackend
  void nodeThatRoundingMissesKeepsItsValue(Device dev) {
    double[] values = IntStream.range(0, 101).mapToDouble(i -> i % 2 == 0 ? NAN : i).toArray();
    for (Interpolation method : LOCAL) {
      Interpolator table = dev.interpolator(method, values, Axis.uniform(1, 11, 101));
      assertArrayEquals(
          values, table.at(IntStream.range(0, 101).mapToDouble(i -> 1 + i * 0.1).toArray()));
      assertArrayEquals(
          values, table.at(IntStream.range(0, 101).mapToDouble(i -> (10 + i) / 10.0).toArray()));
    }
  }

  /** Between nodes the values are those of the spline solved in rational numbers. */
  @OnEveryBackend
  void cubicThroughCrowdedNodes(Device dev) {
    double[] nodes = {0, 1, 1 + 1e-9, 2, 3};
    for (double sign : new double[] {1, -1}) {
      Interpolator table =
          dev.interpolator(Interpolation.CUBIC, oneTo(5), Axis.of(times(nodes, sign)));
      assertArrayEquals(oneTo(5), table.at(times(nodes, sign)));
      assertClose(
          new double[] {-562499950.8960452, 187499987.42368174, -187499979.67368174},
          table.at(times(new double[] {0.5, 1.5, 2.5}, sign)),
          1e-14,
          "five nodes");
    }
    assertClose(
        new double[] {-374999967.0348635, 374999971.2848635},
        dev.interpolator(Interpolation.CUBIC, oneTo(4), Axis.of(Arrays.copyOf(nodes, 4)))
            .at(new double[] {0.5, 1.5}),
        1e-14,
        "four nodes");
  }

  @OnEveryBackend
  void floatsOnLogarithmicAxes(Device dev) {
    double[] decades = IntStream.range(0, 13).mapToDouble(i -> Math.pow(10, i)).toArray();
    double[] values = IntStream.range(0, 13).asDoubleStream().toArray();
    assertArrayEquals(
        values,
        dev.interpolator(Interpolation.CUBIC, floats(values), Axis.of(decades)).at(decades));
    float[][] plane = new float[13][13];
    for (int i = 0; i < 13 * 13; i++) {
      plane[i / 13][i % 13] = (float) i;
    }
    assertArrayEquals(
        IntStream.range(0, 13 * 13).asDoubleStream().toArray(),
        dev.interpolator(Interpolation.CUBIC, plane, Axis.of(decades), Axis.of(decades))
            .onGrid(decades, decades));

    // The slope is 0 at the far end of such an interval, and 3 times its secant at the near end.
    double[] wild = IntStream.range(0, 13).mapToDouble(i -> Math.pow(10, 40 * (i - 6))).toArray();
    assertArrayEquals(
        new double[] {1.875, 10.875},
        dev.interpolator(Interpolation.MONOTONE, floats(values), Axis.of(wild))
            .at(new double[] {wild[2] / 2, wild[11] / 2}),
        1e-6);
  }

  @OnEveryBackend
  void valuesAtAnyScale(Device dev) {
    double[] values = {1, -1, 0.5, 1, -0.25, 0};
    double[] at = {0, 0.3, 1.5, 2.25, 4.9, 5};
    for (Axis axis :
        List.of(Axis.uniform(0, 5, 6), Axis.periodic(0, 6, 6), Axis.of(0, 1, 2.5, 3, 4, 5))) {
      for (Interpolation method : Interpolation.values()) {
        double[] plain = dev.interpolator(method, values, axis).at(at);
        for (double scale : new double[] {0x1p1020, 0x1p-1000}) {
          double[] scaled = dev.interpolator(method, times(values, scale), axis).at(at);
          assertArrayEquals(plain, times(scaled, 1 / scale), 1e-14, method.toString());
        }
      }
    }
  }

  @OnEveryBackend
  void messageTellsAPointFromTheEnd(Device dev) {
    Interpolator table = dev.interpolator(Interpolation.LINEAR, oneTo(2), Axis.uniform(0, 0.3, 2));
    assertRefused(
        () -> table.at(new double[] {0.1 * 3}), "needed 0 to 0.3, given 0.30000000000000004;");
    assertRefused(() -> table.at(new float[] {0.4f}), "given 0.4;");
    assertRefused(() -> Axis.of(NAN, 0, 1), "nodes[0] is not finite");
    assertRefused(() -> Axis.of(-1e308, 0, 1e308), "nodes[2]", "from the first");
  }
}
