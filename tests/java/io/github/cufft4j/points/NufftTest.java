package io.github.cufft4j.points;

import static io.github.cufft4j.Numbers.assertClose;
import static io.github.cufft4j.Numbers.assertMessage;
import static io.github.cufft4j.Numbers.assertRefused;
import static io.github.cufft4j.Numbers.doubles;
import static io.github.cufft4j.Numbers.download;
import static io.github.cufft4j.Numbers.floats;
import static io.github.cufft4j.Numbers.oneTo;
import static io.github.cufft4j.Numbers.random;
import static io.github.cufft4j.Numbers.rows;
import static io.github.cufft4j.Numbers.times;
import static io.github.cufft4j.Numbers.upload;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.cufft4j.DType;
import io.github.cufft4j.Data;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Dft;
import io.github.cufft4j.HostData;
import io.github.cufft4j.Nufft;
import io.github.cufft4j.Numbers;
import io.github.cufft4j.OnEveryBackend;
import java.util.Arrays;
import java.util.stream.IntStream;

class NufftTest {
  /** The answers are NumPy's direct sums. */
  @OnEveryBackend
  void threePointsAndFourModes(Device dev) {
    Nufft nufft = dev.nufft(1e-10, 4).setPoints(new double[] {0.3, -2, 5.1});
    double[] modes = new double[8];
    nufft.toModes(new double[] {1, 0, 0, 2, -1, 1}, modes);
    assertArrayEquals(
        new double[] {
          0, 3, -2.16705079, -1.67565082, 0.72587096, -0.75703573, 3.32176828, 0.76701896
        },
        modes,
        1e-8);
    double[] values = new double[6];
    nufft.toPoints(HostData.real(oneTo(4)), HostData.of(values));
    assertArrayEquals(
        new double[] {9.20802578, -2.28496783, -3.45781188, -0.45181263, 1.1250695, 3.95125343},
        values,
        1e-8);
  }

  /** The highest mode on every axis is the one that a window serves worst. */
  @OnEveryBackend
  void theWorstModeMeetsEveryTolerance(Device dev) {
    int count = 20_000;
    for (int rank = 1; rank <= 3; rank++) {
      long[] shape = new long[rank];
      Arrays.fill(shape, 16);
      double[][] points = rows(times(random((long) rank * count, rank), Math.PI), rank);
      double[] modes = new double[2 << (4 * rank)];
      modes[2 * (0x888 >> (4 * (3 - rank)))] = 1;
      double[] wave = wave(points, -8);
      for (int halves = 2; halves <= 24; halves++) {
        double tolerance = Math.pow(10, -halves / 2.0);
        String what = rank + " axes at " + tolerance;
        try (Nufft nufft = dev.nufft(tolerance, shape).setPoints(points)) {
          double[] values = new double[2 * count];
          nufft.toPoints(modes, values);
          assertClose(wave, values, 3 * tolerance, what);
          double[] sums = new double[modes.length];
          nufft.toModes(wave, sums);
          assertEquals(count, sums[2 * (0x888 >> (4 * (3 - rank)))], 3 * tolerance * count, what);
          if (halves <= 8) {
            float[] floats = new float[2 * count];
            nufft.toPoints(floats(modes), floats);
            assertClose(wave, doubles(floats), 3 * tolerance, what + " in float");
          }
        }
      }
    }
  }

  /** Every point then lies alike among the fine cells, so that the axes' errors add in step. */
  @OnEveryBackend
  void pointsOnAShiftedGridKeepToTheirBounds(Device dev) {
    for (int rank = 1; rank <= 3; rank++) {
      long[] shape = new long[rank];
      Arrays.fill(shape, 8);
      int count = 1 << (3 * rank);
      int corner = 0444 >> (3 * (3 - rank));
      for (double tolerance = 0.1; tolerance >= 1e-12; tolerance /= dev.isGpu() ? 2 : 1.3) {
        try (Nufft nufft = dev.nufft(tolerance, shape)) {
          for (int sixteenths = 0; sixteenths < 16; sixteenths++) {
            double shift = sixteenths / 32.0;
            double[][] points = new double[rank][count];
            for (int i = 0; i < rank * count; i++) {
              points[i / count][i % count] =
                  ((i % count >> (3 * (i / count)) & 7) + shift) * Math.PI / 4;
            }
            nufft.setPoints(points);
            String what = "%s axes at %s, shifted by %s".formatted(rank, tolerance, shift);
            checkOneMode(nufft, points, 0, 0, 3 * tolerance, what);
            checkOneMode(nufft, points, corner, -4, 10 * tolerance, what);
          }
        }
      }
    }
  }

  private static void checkOneMode(
      Nufft nufft, double[][] points, int place, int frequency, double limit, String what) {
    double[] modes = new double[2 * points[0].length];
    modes[2 * place] = 1;
    double[] values = new double[modes.length];
    nufft.toPoints(modes, values);
    assertClose(wave(points, frequency), values, limit, what + ", mode " + frequency);
  }

  private static double[] wave(double[][] points, int frequency) {
    double[] wave = new double[2 * points[0].length];
    Arrays.setAll(
        wave,
        i -> {
          double angle = frequency * Arrays.stream(points).mapToDouble(x -> x[i / 2]).sum();
          return i % 2 == 0 ? Math.cos(angle) : Math.sin(angle);
        });
    return wave;
  }

  @OnEveryBackend
  void pointsOnAGridGiveTheFft(Device dev) {
    for (long[] shape : new long[][] {{1000}, {45, 64}, {16, 21, 32}}) {
      int count = (int) Numbers.size(shape);
      Data[] points = new Data[shape.length];
      Arrays.setAll(
          points,
          axis -> {
            DeviceArray x = dev.array(DType.FLOAT64, shape);
            dev.formula("x = 2 * PI * index(%s) / size(%s)".formatted(axis, axis))
                .bind("x", x)
                .run();
            return x;
          });
      double[] values = random(2L * count, 1);
      for (double tolerance : new double[] {1e-2, 1e-4, 1e-6, 1e-9, 1e-12}) {
        double[] modes = new double[2 * count];
        dev.nufft(tolerance, shape).setPoints(points).toModes(values, modes);
        assertClose(
            Dft.complex(values, shape, IntStream.range(0, shape.length).toArray(), -1),
            modes,
            3 * tolerance,
            Arrays.toString(shape) + tolerance);
      }
    }
  }

  /** Its fine grids fill more than one group, and the groups overlap. */
  @OnEveryBackend
  void aLargeBatchGivesWhatItsMembersGiveAlone(Device dev) {
    int members = 5;
    Nufft nufft = dev.nufft(1e-3, 512, 512).setPoints(random(50, 1), random(50, 2));
    DeviceArray values = upload(dev, DType.COMPLEX128, random(100L * members, 3), members, 50);
    DeviceArray modes = dev.array(DType.COMPLEX128, members, 512, 512);
    DeviceArray back = dev.array(DType.COMPLEX128, members, 50);
    nufft.toModes(values, modes);
    nufft.toPoints(modes, back);
    double[] oneModes = new double[2 * 512 * 512];
    double[] oneBack = new double[100];
    for (int member = 0; member < members; member++) {
      nufft.toModes(values.slice(member), HostData.of(oneModes));
      nufft.toPoints(oneModes, oneBack);
      assertClose(oneModes, download(modes.slice(member)), 1e-14, "modes");
      assertClose(oneBack, download(back.slice(member)), 1e-14, "values");
    }
  }

  @OnEveryBackend
  void badInputNamesItsCauseAndWritesNothing(Device dev) {
    for (double tolerance : new double[] {0, -1e-6, 1e-13, 0.2, Double.NaN, 1e300}) {
      assertRefused(() -> dev.nufft(tolerance, 4), "tolerance", "1e-12 to 0.1");
    }
    assertRefused(() -> dev.nufft(1e-6), "modes", "1 to 3");
    assertRefused(() -> dev.nufft(1e-6, 2, 2, 2, 2), "modes", "1 to 3");
    assertRefused(() -> dev.nufft(1e-6, 4, 0), "modes", "at least 1");
    assertRefused(() -> dev.nufft(1e-6, 1L << 40), "modes", "2^29");
    Nufft nufft = dev.nufft(0.1f, 2, 2);
    double[] modes = oneTo(8);
    assertMessage(
        IllegalStateException.class, () -> nufft.toModes(new double[2], modes), "setPoints");
    assertRefused(() -> nufft.setPoints(new double[2], new double[1]), "coordinates[1]", "given 1");
    nufft.setPoints(new double[2], new double[2]);
    assertRefused(() -> nufft.toModes(new double[2], modes), "values", "needed 4", "COMPLEX128");
    assertRefused(
        () -> nufft.toModes(dev.array(DType.FLOAT64, 2), HostData.of(modes)),
        "values",
        "given FLOAT64");
    assertArrayEquals(oneTo(8), modes);
  }
}
