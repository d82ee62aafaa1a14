package io.github.cufft4j.differential;

import static io.github.cufft4j.Numbers.assertClose;
import static io.github.cufft4j.Numbers.download;
import static io.github.cufft4j.Numbers.upload;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import io.github.cufft4j.Boundary;
import io.github.cufft4j.Convolution;
import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Fft;
import io.github.cufft4j.OnEveryBackend;
import io.github.cufft4j.RealFft;
import io.github.cufft4j.Types;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;

/**
 * The ways in which threads share out large arrays and middle axes, which random calls seldom
 * reach.
 */
class WalksTest {
  private static final long[][] SHAPES = {
    {1_100_003},
    {600_001, 2},
    {3, 400_001},
    {4101, 1031},
    {37, 130, 233},
    {163, 161, 165},
    {5, 67, 33, 97},
    {30_001, 5, 3, 3},
    {2, 1, 700, 800}
  };

  /** For each axis and index, the neighbour's index, or -1. */
  private static int[][] sources(long[] shape, long[] offsets, Boundary boundary) {
    return IntStream.range(0, shape.length)
        .mapToObj(
            a ->
                LongStream.range(0, shape[a])
                    .mapToInt(
                        i ->
                            Tensor.flat(
                                new long[] {shape[a]}, new long[] {i + offsets[a]}, boundary))
                    .toArray())
        .toArray(int[][]::new);
  }

  private static double neighbourOf(Tensor x, int[][] sources, int element) {
    int source = 0;
    int rest = element;
    for (int a = sources.length - 1, step = 1;
        a >= 0;
        rest /= sources[a].length, step *= sources[a--].length) {
      int index = sources[a][rest % sources[a].length];
      if (index < 0) {
        return 0;
      }
      source += index * step;
    }
    return x.values()[source];
  }

  @OnEveryBackend
  void neighboursInLargeArrays(Device dev) {
    for (int seed = 0; seed < SHAPES.length * (dev.isGpu() ? 5 : 1); seed++) {
      Trial trial = new Trial(dev, seed);
      long[] shape = SHAPES[seed % SHAPES.length];
      long[] offsets = Arrays.stream(shape).map(trial::offset).toArray();
      Boundary boundary = List.of(Boundary.values()).get(seed % 5);
      Tensor x = trial.tensor(Types.type(trial.oneIn(2), false), shape);
      try (DeviceArray in = upload(dev, x.dtype(), x.values(), shape);
          DeviceArray out = upload(dev, x.dtype(), x.values(), shape)) {
        String text =
            Arrays.stream(offsets)
                .mapToObj(Long::toString)
                .collect(joining(",", "y += 3 * x[", "] + index(0)"));
        dev.formula(text).boundary(boundary).bind("x", in).bind("y", out).run();
        double[] expected = new double[x.size()];
        int[][] sources = sources(shape, offsets, boundary);
        int slab = x.size() / (int) shape[0];
        Arrays.setAll(
            expected, i -> x.values()[i] + 3 * neighbourOf(x, sources, i) + Math.floorDiv(i, slab));
        assertClose(expected, download(out), 0, text + " " + boundary + Arrays.toString(shape));
      }
    }
  }

  @OnEveryBackend
  void smallKernelsOnWideArrays(Device dev) {
    for (int seed = 0; seed < (dev.isGpu() ? 60 : 6); seed++) {
      Trial trial = new Trial(dev, seed);
      long[] shape = {
        1 + trial.below(20), 5 + trial.below(trial.oneIn(3) ? 90 : 20), 20 + trial.below(60)
      };
      long[] widths = LongStream.generate(() -> 1 + trial.below(6)).limit(3).toArray();
      Boundary boundary = trial.boundary();
      DType dtype = trial.option(DType.class);
      Tensor x = trial.tensor(dtype, shape);
      Tensor taps = trial.tensor(dtype, widths);
      Tensor expected = Tensor.zeros(dtype, shape);
      IntStream.range(0, x.size())
          .parallel()
          .forEach(i -> expected.set(i, convolved(x, taps, boundary, Tensor.place(shape, i))));
      DeviceArray out = dev.array(dtype, shape);
      dev.convolution(upload(dev, dtype, taps.values(), widths), shape)
          .boundary(boundary)
          .algorithm(Convolution.Algorithm.DIRECT)
          .convolve(upload(dev, dtype, x.values(), shape), out);
      assertClose(expected.values(), download(out), 0, "seed " + seed);
    }
  }

  private static Complex convolved(Tensor x, Tensor taps, Boundary boundary, long[] place) {
    Complex sum = new Complex(0, 0);
    for (int j = 0; j < taps.size(); j++) {
      long[] back = Tensor.place(taps.shape(), j);
      Arrays.setAll(back, a -> place[a] + (taps.shape()[a] - 1) / 2 - back[a]);
      sum = sum.plus(taps.get(j).times(x.get(back, boundary)));
    }
    return sum;
  }

  /** The widest gives each of a GPU's threads whole columns, and the tallest has the most parts. */
  @OnEveryBackend
  void productsOfLargeMatrices(Device dev) {
    long[][] shapes = {
      {270_001, 1},
      {70_001, 5},
      {9001, 63},
      {1500, 129},
      {517, 1025},
      {37, 9001},
      {3, 70_001},
      {2, 550_001}
    };
    int seed = 0;
    for (long[] shape : shapes) {
      for (DType dtype : DType.values()) {
        for (Matrices.Form form : Matrices.Form.values()) {
          Trial trial = new Trial(dev, seed++);
          if (dev.isGpu() || trial.oneIn(6)) {
            assertDoesNotThrow(
                () -> {
                  Matrices.product(trial, trial.tensor(dtype, shape), form);
                  trial.closeAndCheckNothingIsLeft();
                },
                () -> form + ": " + trial);
          }
        }
      }
    }
  }

  /** Lines of several tiles, in one part and in many, and through each level of reduction. */
  @OnEveryBackend
  void sweepsAlongLongLines(Device dev) {
    long[][] shapes = {
      {1, 140_003, 1}, {3, 17_000, 1}, {2, 4100, 5}, {1, 600, 130}, {2100, 300, 1}, {1, 270, 4200}
    };
    for (int i = 0; i < (dev.isGpu() ? 6 : 2) * shapes.length; i++) {
      Trial trial = new Trial(dev, i);
      long[] shape = shapes[i / 2 % shapes.length];
      boolean solves = i % 2 == 1;
      assertDoesNotThrow(
          () -> {
            Sweeps.run(trial, shape, 1, solves);
            trial.closeAndCheckNothingIsLeft();
          },
          trial::toString);
    }
  }

  /** A GPU has its own kernel for these, which the CPU's separate transform checks. */
  @OnEveryBackend
  @Tag("shared-memory")
  void aMiddleAxisOfEveryFastLength(Device dev) {
    try (Device cpu = Device.openCpu()) {
      for (long n = 2; n <= (dev.isGpu() ? 1024 : 100); n = Fft.nextFastSize(n + 1)) {
        Trial trial = new Trial(dev, n);
        long[] shape = {2 + trial.below(5), n, 2 + trial.below(40)};
        Tensor x = trial.tensor(Types.type(trial.oneIn(2), true), shape);
        List<double[]> expected = transforms(cpu, x, 2);
        List<double[]> actual = transforms(dev, x, 1);
        for (int i = 0; i < expected.size(); i++) {
          assertClose(
              expected.get(i),
              actual.get(i),
              Types.isDouble(x.dtype()) ? 2e-15 : 1e-6,
              "transform " + i + " of " + n);
        }
      }
    }
  }

  /** Complex and real, both ways, with the middle axis moved to `axis` meanwhile. */
  private static List<double[]> transforms(Device dev, Tensor x, int axis) {
    UnaryOperator<DeviceArray> moved =
        a ->
            a.transposeInto(
                dev.array(a.dtype(), a.shape()[0], a.shape()[axis], a.shape()[3 - axis]),
                0,
                axis,
                3 - axis);
    DeviceArray z = moved.apply(upload(dev, x.dtype(), x.values(), x.shape()));
    DeviceArray real = z.convert(Types.type(Types.isDouble(x.dtype()), false));
    Fft complex = dev.fft(z.shape()).axes(axis);
    RealFft halving = dev.realFft(z.shape()).axes(axis);
    DeviceArray half = z.cropInto(dev.array(z.dtype(), halving.spectrumShape()), 0, 0, 0);
    DeviceArray back = z.convert(z.dtype());
    DeviceArray realBack = real.convert(real.dtype());
    complex.inverse(back);
    complex.forward(z);
    halving.inverse(half, realBack);
    halving.forward(real, half);
    return Stream.of(z, back, half, realBack).map(a -> download(moved.apply(a))).toList();
  }
}
