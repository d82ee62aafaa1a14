package io.github.cufft4j.recording;

import static io.github.cufft4j.Numbers.assertClose;
import static io.github.cufft4j.Numbers.download;
import static io.github.cufft4j.Numbers.random;
import static io.github.cufft4j.Numbers.upload;
import static io.github.cufft4j.recording.FusionTest.assumeFuses;
import static io.github.cufft4j.recording.FusionTest.kernels;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.github.cufft4j.Boundary;
import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Formula;
import io.github.cufft4j.Numbers;
import io.github.cufft4j.OnEveryBackend;
import io.github.cufft4j.Prices;
import io.github.cufft4j.RealFft;
import io.github.cufft4j.Recording;
import io.github.cufft4j.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;

/** Fused kernels that do more than transform and map. */
@Tag("shared-memory")
class WideFusionTest {
  private static void assertAllFuses(Recording recording) {
    String profile = recording.profile(1);
    assertFalse(profile.contains("unfused"), profile);
  }

  private static Scope withNoise(Device dev, long... shape) {
    Scope s = dev.scope();
    s.array("z", DType.COMPLEX64, shape);
    s.array("total", DType.FLOAT64);
    s.formula("z = complex(rand(), rand())").seed(1).run();
    return s;
  }

  @OnEveryBackend
  void sumsRepeatHoweverTheReplaysAreBatched(Device model) {
    assumeFuses(model);
    // On a GPU the blocks' parts are then added in two rounds.
    long[] shape = model.isGpu() ? new long[] {2100, 1024} : new long[] {8, 12};
    try (Device dev = Prices.byTrips(model.openAnother(1))) {
      List<double[]> totals = new ArrayList<>();
      for (int batch : List.of(0, 1, 4, 12)) {
        Scope s = withNoise(dev, shape);
        Formula step =
            s.formula(
                "z = ifft(exp(I * mode(0)) * fft(z)); z *= exp(I * abs2(z) / 9); total += sum(abs(z))");
        Recording recording = dev.record(step::run);
        for (int made = 0; made < 12; made += Math.max(batch, 1)) {
          if (batch == 0) {
            step.run();
          } else {
            recording.run(batch);
          }
        }
        totals.add(download(s.get("total")));
        assertAllFuses(recording);
      }
      assertClose(totals.get(0), totals.get(1), Numbers.FLOAT_ERROR, "against plain calls");
      assertArrayEquals(totals.get(1), totals.get(2));
      assertArrayEquals(totals.get(1), totals.get(3));
    }
  }

  @OnEveryBackend
  void randomNumbersAreThoseOfThePlainCalls(Device model) {
    assumeFuses(model);
    try (Device dev = Prices.byTrips(model.openAnother(1))) {
      for (long[] shape : List.of(new long[] {16}, new long[] {40, 16})) {
        List<Scope> twins = List.of(withNoise(dev, shape), withNoise(dev, shape));
        List<Formula> draws = new ArrayList<>();
        List<Runnable> steps = new ArrayList<>();
        for (Scope s : twins) {
          s.array("u", DType.FLOAT64, shape);
          Formula draw = s.formula("u += rand() + randn(); z /= 4").seed(7);
          draws.add(draw);
          steps.add(
              () -> {
                draw.run();
                dev.fft(shape).axes(-1).forward(s.get("z"));
                draw.run();
              });
        }
        Recording recording = dev.record(steps.get(0));
        recording.run(4);
        assertEquals(1, kernels(recording).size());
        IntStream.range(0, 5).forEach(i -> steps.get(1).run());
        assertArrayEquals(download(twins.get(1).get("u")), download(twins.get(0).get("u")));
        assertEquals(draws.get(1).randomPosition(), draws.get(0).randomPosition());
      }
    }
  }

  /** The filter moves its input one row down. */
  @OnEveryBackend
  void zerosAreNotTransformedAndWhatIsCroppedIsNotComputed(Device model) {
    assumeFuses(model);
    int rows = model.isGpu() ? 50 : 4;
    int columns = model.isGpu() ? 32 : 3;
    try (Device dev = Prices.byTrips(model.openAnother(1))) {
      double[] values = random(Math.multiplyExact(rows, columns), 1);
      DeviceArray x = upload(dev, DType.FLOAT64, values, rows, columns);
      DeviceArray padded = dev.array(DType.FLOAT64, 2L * rows, 2L * columns);
      RealFft fft = dev.realFft(padded.shape());
      Scope s = dev.scope().bind("x", x).bind("rows", rows).bind("columns", columns);
      DeviceArray shift = s.array("shift", DType.COMPLEX128, 2L * rows, 1);
      s.formula("shift = exp(-I * PI * index(0) / rows)").run();
      Recording calls =
          dev.record(
              () -> {
                fft.filter(x.padInto(padded, Boundary.ZERO, 0, 0), shift);
                padded.cropInto(x, 0, 0);
              });
      calls.run(3);
      double[] expected = new double[4 * values.length];
      for (int i = 0; i < (rows - 2) * columns; i++) {
        expected[(i / columns + 3) * 2 * columns + i % columns] = values[i];
      }
      assertArrayEquals(expected, download(padded), 1e-14);

      Formula formula =
          s.formula(
              "x = resize(irfft(shift * rfft(resize(2 * x, 2 * rows, 2 * columns))), rows, columns)");
      String half = "fused in rows of %s, 50%% of them".formatted(2 * columns);
      assertEquals(
          List.of(
              half,
              "fused in columns of " + 2 * rows,
              half,
              "unfused: nothing beside it would share its kernel"),
          kernels(dev.record(formula::run)).stream()
              .map(line -> line.split(" \\| ", -1)[0])
              .toList());
    }
  }

  @OnEveryBackend
  void aLongLineTakesThreeKernelsThereAndBack(Device model) {
    assumeFuses(model);
    long side = model.isGpu() ? 128 : 9;
    try (Device dev = Prices.byTrips(model.openAnother(1))) {
      Scope s = withNoise(dev, side * side);
      String parts = "fused in parts of %s of lines of %s | 1: ".formatted(side, side * side);
      assertEquals(
          List.of(
              parts + "FFT",
              parts + "FFT, formula, inverse FFT",
              parts + "inverse FFT, formula for z"),
          kernels(dev.record(s.formula("z = 2 * ifft(fft(z) * mode(0))")::run)));
    }
  }

  /** Each tile is a point, and its correlation with a point at the corner peaks there. */
  @OnEveryBackend
  void tilesAreTransformedAndSearchedInOneKernel(Device model) {
    assumeFuses(model);
    int count = model.isGpu() ? 140 : 20;
    try (Device dev = Prices.byTrips(model.openAnother(1))) {
      Scope s = dev.scope();
      s.array("x", DType.FLOAT32, count, 8, 16);
      DeviceArray peaks = s.array("peaks", DType.FLOAT32, count);
      s.formula("x = 16 * index(1) + index(2) == index(0) * 37 % 128").run();
      Recording search =
          dev.record(s.formula("peaks = argmax(irfft(2 * rfft(x, 1, 2), 1, 2), 1, 2)")::run);
      assertEquals(
          List.of("fused in tiles of 8 x 16 | 1: FFT, formula, inverse FFT, formula for peaks"),
          kernels(search));
      assertArrayEquals(
          IntStream.range(0, count).mapToDouble(i -> i * 37 % 128).toArray(), download(peaks));
    }
  }

  /** Runs that repeat, and long ones, are unrolled into graphs of their own. */
  @OnEveryBackend
  void everyWayOfBatchingMakesAllItsReplays(Device dev) {
    Scope s = withNoise(dev, 12, 256);
    Formula step = s.formula("z = ifft(fft(z)); total += 1");
    Recording recording = dev.record(step::run);
    int made = 0;
    for (int times : List.of(10, 10, 10, 10, 3, 3, 3, 10, 1, 700, 700, 2, 2, 2)) {
      recording.run(times);
      made += times;
      assertEquals(made, s.get("total").getDouble());
    }
  }
}
