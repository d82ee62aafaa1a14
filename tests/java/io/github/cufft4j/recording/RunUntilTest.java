package io.github.cufft4j.recording;

import static io.github.cufft4j.Numbers.assertMessage;
import static io.github.cufft4j.Numbers.assertRefused;
import static io.github.cufft4j.Numbers.random;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.cufft4j.Axis;
import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Formula;
import io.github.cufft4j.HostData;
import io.github.cufft4j.Interpolation;
import io.github.cufft4j.Interpolator;
import io.github.cufft4j.LogLines;
import io.github.cufft4j.OnEveryBackend;
import io.github.cufft4j.RealFft;
import io.github.cufft4j.Recording;
import io.github.cufft4j.Scope;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.math3.analysis.UnivariateFunction;
import org.apache.commons.math3.analysis.interpolation.SplineInterpolator;

/** {@link Recording#runUntil}, and what a loop needs in order to stay on the device. */
class RunUntilTest {

  @OnEveryBackend
  void stopsAtTheFirstReplayThatSetsTheFlag(Device dev) {
    for (DType dtype : DType.values()) {
      Scope s = dev.scope();
      DeviceArray count = s.array("count", DType.FLOAT64);
      DeviceArray end = s.array("end", DType.FLOAT64);
      DeviceArray done = s.array("done", dtype, 1, 1);
      String set = dtype == DType.FLOAT32 ? "NaN" : dtype == DType.COMPLEX64 ? "I" : "-1e-30";
      Recording step =
          dev.record(s.formula("count += 1; done = count == end ? " + set + " : 0")::run);
      for (long wanted : new long[] {1, 2, 9, 10, 73, 3000}) {
        for (long limit : new long[] {0, 1, wanted - 1, wanted, wanted + 1, Long.MAX_VALUE}) {
          count.copyFrom(new double[] {0});
          end.copyFrom(new double[] {(double) wanted});
          assertEquals(Math.min(wanted, limit), step.runUntil(done, limit));
          assertEquals((double) Math.min(wanted, limit), count.getDouble());
        }
      }
    }
  }

  @OnEveryBackend
  void loopHoldsTransformsCopiesAndTables(Device dev) {
    Scope s = dev.scope();
    DeviceArray u = s.array("u", DType.FLOAT64, 64);
    DeviceArray copy = s.array("copy", DType.FLOAT64, 64);
    DeviceArray w = s.array("w", DType.COMPLEX128, 33);
    DeviceArray done = s.array("done", DType.FLOAT64);
    Interpolator table = dev.interpolator(Interpolation.CUBIC, u, Axis.periodic(0, 64, 64));
    s.bind("f", table).formula("u = cos(2 * PI * index(0) / 64)").run();
    RealFft fft = dev.realFft(64);
    Formula decay = s.formula("w *= 0.9");
    Formula test = s.formula("done = f(0) < 1e-3");
    Recording step =
        dev.record(
            () -> {
              fft.forward(u, w);
              decay.run();
              fft.inverse(w, u);
              table.update(copy.copyFrom(u));
              test.run();
            });
    assertEquals(66, step.runUntil(done, 1000));
    assertEquals(Math.pow(0.9, 66), u.getDouble(0), 1e-15);
    step.run(2);
    assertEquals(1, step.runUntil(done, 1000));
    assertEquals(Math.pow(0.9, 69), table.at(new double[] {0})[0], 1e-15);
  }

  @OnEveryBackend
  void refusesABadFlag(Device dev) {
    DeviceArray done = dev.array(DType.FLOAT64);
    Recording empty = dev.record(() -> {});
    assertEquals(5, empty.runUntil(done, 5));
    assertRefused(() -> empty.runUntil(done, -1), "limit");
    assertRefused(() -> empty.runUntil(dev.array(DType.FLOAT64, 2), 1), "done", "[2]");
    DeviceArray two = dev.array(DType.FLOAT64, 2);
    assertRefused(() -> dev.record(() -> empty.runUntil(two, 1)), "done", "[2]");
    try (Device other = Device.openCpu()) {
      assertRefused(() -> empty.runUntil(other.array(DType.FLOAT64), 1), "device");
    }
    done.close();
    assertMessage(IllegalStateException.class, () -> empty.runUntil(done, 0), "done is closed");
  }

  @OnEveryBackend
  void recordingsSeeAnUpdatedTable(Device dev) {
    Interpolator table = dev.interpolator(Interpolation.LINEAR, new double[] {0, 1}, Axis.of(0, 1));
    DeviceArray y = dev.array(DType.FLOAT64);
    Recording read =
        dev.record(dev.formula("y = f(2)").bind("y", y).bind("f", table.clampOutside())::run);
    table.update(new double[] {5, 7});
    assertRefused(() -> table.update(new double[3]), "values");
    assertRefused(() -> table.update(new float[2]), "values");
    assertThrows(IllegalStateException.class, () -> dev.record(() -> table.update(new double[2])));
    read.run();
    assertEquals(7, y.getDouble());
  }

  /** Far from its ends, any cubic spline through the same samples is the same curve. */
  @OnEveryBackend
  void longSplinesHaveNoSeams(Device dev) {
    for (int n : new int[] {511, 512, 513, 1025, 3000}) {
      double[] values = random(n, n);
      double[] even = IntStream.range(-200, n + 200).asDoubleStream().toArray();
      double[] repeated = Arrays.stream(even).map(i -> values[Math.floorMod((int) i, n)]).toArray();
      assertFollows(
          dev,
          values,
          Axis.periodic(0, n, n),
          new SplineInterpolator().interpolate(even, repeated),
          0,
          n);
      double[] nodes = IntStream.range(0, n).mapToDouble(i -> i + (i % 3) / 4.0).toArray();
      assertFollows(
          dev,
          values,
          Axis.of(nodes),
          new SplineInterpolator().interpolate(nodes, values),
          40,
          n - 40);
      double[] cubic = Arrays.stream(nodes).map(x -> Math.pow(x / n, 3)).toArray();
      assertFollows(dev, cubic, Axis.of(nodes), x -> Math.pow(x / n, 3), 0, n - 1);
      values[n - 1] = Double.NaN;
      assertFollows(dev, values, Axis.of(nodes), x -> Double.NaN, 0, n - 1);
    }
  }

  private static void assertFollows(
      Device dev, double[] values, Axis axis, UnivariateFunction curve, int from, int to) {
    double[] points = IntStream.rangeClosed(4 * from, 4 * to).mapToDouble(i -> i / 4.0).toArray();
    try (Interpolator table =
        dev.interpolator(Interpolation.CUBIC, dev.arrayOf(HostData.of(values)), axis)) {
      assertArrayEquals(
          Arrays.stream(points).map(curve::value).toArray(),
          table.at(points),
          1e-14,
          axis.toString());
    }
  }

  @OnEveryBackend
  void aFlagThatIsNeverWrittenIsLoggedOnce(Device dev) {
    Scope s = dev.scope();
    DeviceArray count = s.array("count", DType.FLOAT64);
    DeviceArray done = s.array("done", DType.FLOAT64);
    Recording blind = dev.record(s.formula("count += 1")::run);
    Recording seeing = dev.record(s.formula("count += 1; done = count < 0")::run);
    List<String> lines =
        LogLines.of(
            () ->
                List.of(seeing, blind, blind)
                    .forEach(step -> assertEquals(50, step.runUntil(done, 50))));
    assertEquals(
        List.of("cufft4j was given a done for runUntil that the recording never writes."), lines);
    assertEquals(150, count.getDouble());
  }
}
