package io.github.cufft4j.convolution;

import static io.github.cufft4j.Numbers.assertClose;
import static io.github.cufft4j.Numbers.assertMessage;
import static io.github.cufft4j.Numbers.assertRefused;
import static io.github.cufft4j.Numbers.complex;
import static io.github.cufft4j.Numbers.doubles;
import static io.github.cufft4j.Numbers.download;
import static io.github.cufft4j.Numbers.flatten;
import static io.github.cufft4j.Numbers.floats;
import static io.github.cufft4j.Numbers.oneTo;
import static io.github.cufft4j.Numbers.random;
import static io.github.cufft4j.Numbers.upload;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.cufft4j.Boundary;
import io.github.cufft4j.Convolution;
import io.github.cufft4j.Convolution.Algorithm;
import io.github.cufft4j.Convolution.Mode;
import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.HostData;
import io.github.cufft4j.Numbers;
import io.github.cufft4j.OnEveryBackend;
import io.github.cufft4j.Types;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

class ConvolutionTest {
  private static final double[] KERNEL = {1, 10, 100, 1000};

  private static void assertValues(double[] actual, double... expected) {
    assertArrayEquals(expected, actual, 1e-10);
  }

  @OnEveryBackend
  void knownAnswers(Device dev) {
    double[] x = oneTo(5);
    for (Algorithm algorithm : Algorithm.values()) {
      Convolution same = dev.convolution(KERNEL, 5).algorithm(algorithm);
      assertValues(same.convolveCopy(x), 12, 123, 1234, 2345, 3450);
      assertValues(same.correlateCopy(x), 2100, 3210, 4321, 5432, 543);
      assertValues(same.adjointCopy(x), 3210, 4321, 5432, 543, 54);
      assertValues(same.mode(Mode.FULL).convolveCopy(x), 1, 12, 123, 1234, 2345, 3450, 4500, 5000);
      assertValues(same.mode(Mode.FULL).correlateCopy(x), 1000, 2100, 3210, 4321, 5432, 543, 54, 5);
      assertValues(same.mode(Mode.VALID).convolveCopy(x), 1234, 2345);
      assertValues(same.mode(Mode.VALID).correlateCopy(x), 4321, 5432);
      assertValues(same.boundary(Boundary.WRAP).convolveCopy(x), 4512, 5123, 1234, 2345, 3451);
      assertValues(same.boundary(Boundary.EDGE).convolveCopy(x), 1112, 1123, 1234, 2345, 3455);
      assertValues(same.boundary(Boundary.REFLECT).convolveCopy(x), 3212, 2123, 1234, 2345, 3454);
      assertValues(same.boundary(Boundary.SYMMETRIC).convolveCopy(x), 2112, 1123, 1234, 2345, 3455);
      assertValues(same.origin(0).convolveCopy(x), 1, 12, 123, 1234, 2345);
      assertValues(same.origin(0).correlateCopy(x), 4321, 5432, 543, 54, 5);
      assertValues(
          same.complex().convolveCopy(complex(x)),
          complex(new double[] {12, 123, 1234, 2345, 3450}));
      assertArrayEquals(
          new float[] {1234, 2345}, same.mode(Mode.VALID).convolveCopy(floats(x)), 0.005f);
    }
  }

  /** Walks to the index that numpy.pad repeats, one bounce at a time. */
  private static int source(Boundary boundary, int i, int n) {
    while (i < 0 || i >= n) {
      switch (boundary) {
        case ZERO -> {
          return -1;
        }
        case WRAP -> i += i < 0 ? n : -n;
        case EDGE -> i = i < 0 ? 0 : n - 1;
        case REFLECT -> i = n == 1 ? 0 : i < 0 ? -i : 2 * n - 2 - i;
        case SYMMETRIC -> i = i < 0 ? -1 - i : 2 * n - 1 - i;
      }
    }
    return i;
  }

  /** Every term of a convolution, from which it and its adjoint both follow. Three axes. */
  private record Terms(int batch, int[] n, int[] k, int[] m, int[] centre, Boundary boundary) {
    double[] apply(double[] taps, double[] in, int parts, boolean adjoint) {
      int signal = n[0] * n[1] * n[2];
      int result = m[0] * m[1] * m[2];
      double[] out = new double[parts * batch * (adjoint ? signal : result)];
      int[][] tapPlaces = new int[k[0] * k[1] * k[2]][];
      Arrays.setAll(tapPlaces, j -> place(j, k));
      for (int o = 0; o < batch * result; o++) {
        int[] at = place(o % result, m);
        int start = o / result * signal;
        for (int j = 0; j < tapPlaces.length; j++) {
          int z = source(boundary, at[0] + centre[0] - tapPlaces[j][0], n[0]);
          int y = source(boundary, at[1] + centre[1] - tapPlaces[j][1], n[1]);
          int x = source(boundary, at[2] + centre[2] - tapPlaces[j][2], n[2]);
          if (z < 0 || y < 0 || x < 0) {
            continue;
          }
          int s = start + (z * n[1] + y) * n[2] + x;
          int from = parts * (adjoint ? o : s);
          int to = parts * (adjoint ? s : o);
          out[to] += taps[parts * j] * in[from];
          if (parts == 2) {
            double im = taps[2 * j + 1] * (adjoint ? -1 : 1);
            out[to] -= im * in[from + 1];
            out[to + 1] += im * in[from] + taps[2 * j] * in[from + 1];
          }
        }
      }
      return out;
    }
  }

  private static int[] place(int flat, int[] lengths) {
    return new int[] {
      flat / lengths[2] / lengths[1], flat / lengths[2] % lengths[1], flat % lengths[2]
    };
  }

  private static long[] lastAxes(int[] lengths, int rank) {
    return Arrays.stream(lengths).skip(3 - rank).asLongStream().toArray();
  }

  private static void check(Device dev, int seed, int rank, int batch, int[] n, int[] k) {
    Random random = new Random(seed * 0x9E3779B97F4A7C15L);
    Boundary boundary = List.of(Boundary.values()).get(seed % 5);
    boolean fits = k[0] <= n[0] && k[1] <= n[1] && k[2] <= n[2];
    Mode mode =
        List.of(Mode.SAME, Mode.SAME, Mode.FULL, Mode.VALID).get(random.nextInt(fits ? 4 : 3));
    DType dtype = Types.type(random.nextBoolean(), random.nextBoolean());
    int[] centre = new int[3];
    int[] m = new int[3];
    Arrays.setAll(
        centre, a -> mode == Mode.FULL ? 0 : mode == Mode.VALID ? k[a] - 1 : random.nextInt(k[a]));
    Arrays.setAll(m, a -> mode == Mode.SAME ? n[a] : n[a] + k[a] - 1 - 2 * centre[a]);
    Terms terms = new Terms(batch, n, k, m, centre, boundary);
    long[] shape = new long[rank + 1];
    Arrays.setAll(shape, a -> a == 0 ? batch : n[a + 2 - rank]);
    double[] taps = random((long) Types.parts(dtype) * k[0] * k[1] * k[2], seed);
    double[] x = random(Types.parts(dtype) * Numbers.size(shape), seed + 1);
    double[] y = random((long) Types.parts(dtype) * batch * m[0] * m[1] * m[2], seed + 2);
    double[] forward = terms.apply(taps, x, Types.parts(dtype), false);
    double[] adjoint = terms.apply(taps, y, Types.parts(dtype), true);
    double limit = Types.isDouble(dtype) ? 1e-14 : 5e-6;
    try (Convolution base =
        dev.convolution(upload(dev, dtype, taps, lastAxes(k, rank)), shape)
            .mode(mode)
            .boundary(boundary)) {
      for (Algorithm algorithm : List.of(Algorithm.DIRECT, Algorithm.FFT)) {
        Convolution c =
            (mode == Mode.SAME ? base.origin(lastAxes(centre, rank)) : base).algorithm(algorithm);
        String what =
            "seed %s: %s %s %s %s %s %s"
                .formatted(
                    seed,
                    dtype,
                    Arrays.toString(shape),
                    Arrays.toString(k),
                    mode,
                    boundary,
                    algorithm);
        assertClose(
            forward,
            Types.isDouble(dtype) ? c.convolveCopy(x) : doubles(c.convolveCopy(floats(x))),
            limit,
            what);
        DeviceArray in = upload(dev, dtype, y, c.outputShape());
        DeviceArray out = mode == Mode.SAME ? in : dev.array(dtype, shape);
        c.adjoint(in, out);
        assertClose(adjoint, download(out), limit, what + ", adjoint");
      }
    }
  }

  @OnEveryBackend
  void randomProblemsMatchTheDefinition(Device dev) {
    for (int seed = 0; seed < (dev.isGpu() ? 60 : 250); seed++) {
      Random random = new Random(seed * 7919L);
      int rank = 1 + random.nextInt(3);
      int longest = seed % 3 == 0 ? 6 : List.of(3000, 150, 24).get(rank - 1);
      int[] n = new int[3];
      int[] k = new int[3];
      Arrays.setAll(n, a -> a < 3 - rank ? 1 : 1 + random.nextInt(longest));
      Arrays.setAll(k, a -> a < 3 - rank ? 1 : 1 + random.nextInt(List.of(40, 9, 4).get(rank - 1)));
      check(dev, seed, rank, 1 + random.nextInt(3), n, k);
    }
  }

  @OnEveryBackend
  void largeProblemsAreTiledAndOverlapped(Device dev) {
    check(dev, 3, 1, 1, new int[] {1, 1, 1_200_003}, new int[] {1, 1, 11});
    check(dev, 5, 1, 301, new int[] {1, 1, 2001}, new int[] {1, 1, 6});
    check(dev, 7, 2, 1, new int[] {1, 1100, 1001}, new int[] {1, 4, 3});
    check(dev, 6, 3, 2, new int[] {16, 20, 24}, new int[] {3, 2, 5});
  }

  @OnEveryBackend
  void kernelIsCopiedAndItsSpectrumKept(Device dev) {
    DeviceArray kernel = dev.arrayOf(HostData.of(new double[][] {{1, 2}}));
    Convolution blur = dev.convolution(kernel, 2, 2).algorithm(Algorithm.FFT);
    kernel.close();
    double[][] image = {{1, 0}, {0, 1}};
    blur.convolve(image, image);
    assertValues(flatten(image), 1, 2, 0, 1);
    long allocations = dev.memoryPool().allocations();
    blur.convolve(image, image);
    assertEquals(allocations, dev.memoryPool().allocations());
    blur.close();
    assertEquals(0, dev.memoryPool().usedBytes());
    assertMessage(
        IllegalStateException.class, () -> blur.convolve(image, image), "convolution is closed");
  }

  @OnEveryBackend
  void badInput(Device dev) {
    assertRefused(() -> dev.convolution(new double[0], 5), "kernel is empty");
    assertRefused(() -> dev.convolution(new double[2][2], 5), "signalShape", "2 axes");
    assertRefused(
        () -> dev.convolution(dev.array(DType.FLOAT64, 1, 1, 1, 1), 2, 2, 2, 2),
        "kernel",
        "1 to 3");
    assertRefused(
        () -> dev.convolution(new double[4][2], 3, 3).mode(Mode.VALID), "VALID", "[4, 2]");
    Convolution same = dev.convolution(KERNEL, 5);
    assertRefused(() -> same.origin(4), "origin", "0 to 3", "given 4");
    assertRefused(() -> same.origin(0, 0), "origin", "given 2");
    assertRefused(() -> same.origin(0).mode(Mode.FULL), "origin", "SAME");
    assertRefused(() -> same.convolveCopy(new double[10]), "in", "needed 5", "given 10");
    DeviceArray real = dev.array(DType.FLOAT64, 5);
    assertRefused(
        () -> dev.convolution(dev.array(DType.COMPLEX128, 2), 5).convolve(real, real),
        "COMPLEX128",
        "FLOAT64");
  }
}
