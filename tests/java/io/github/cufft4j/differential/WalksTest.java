package io.github.cufft4j.differential;

import static io.github.cufft4j.Numbers.assertClose;
import static io.github.cufft4j.Numbers.download;
import static io.github.cufft4j.Numbers.upload;
import static java.util.stream.Collectors.joining;

import io.github.cufft4j.Boundary;
import io.github.cufft4j.Convolution;
import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Fft;
import io.github.cufft4j.OnEveryBackend;
import io.github.cufft4j.RealFft;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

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

  private static long[] plus(long[] place, long[] offsets) {
    return IntStream.range(0, place.length).mapToLong(a -> place[a] + offsets[a]).toArray();
  }

  @OnEveryBackend
  void neighboursInLargeArrays(Device dev) {
    for (int seed = 0; seed < SHAPES.length * (dev.isGpu() ? 5 : 1); seed++) {
      Trial trial = new Trial(dev, seed);
      long[] shape = SHAPES[seed % SHAPES.length];
      long[] offsets = Arrays.stream(shape).map(trial::offset).toArray();
      Boundary boundary = Boundary.values()[seed % 5];
      Tensor x = trial.tensor(Tensor.type(trial.oneIn(2), false), shape);
      try (DeviceArray in = upload(dev, x.dtype(), x.values(), shape);
          DeviceArray out = upload(dev, x.dtype(), x.values(), shape)) {
        String text =
            Arrays.stream(offsets)
                .mapToObj(Long::toString)
                .collect(joining(",", "y += 3 * x[", "] + index(0)"));
        dev.formula(text).boundary(boundary).bind("x", in).bind("y", out).run();
        double[] expected = new double[x.size()];
        Arrays.parallelSetAll(
            expected,
            i -> {
              long[] place = Tensor.place(shape, i);
              return x.values()[i] + 3 * x.get(plus(place, offsets), boundary).re() + place[0];
            });
        assertClose(expected, download(out), 0, text + " " + boundary + Arrays.toString(shape));
      }
    }
  }

  @OnEveryBackend
  void smallKernelsOnWideArrays(Device dev) {
    for (int seed = 0; seed < (dev.isGpu() ? 120 : 12); seed++) {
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

  /** On a GPU the last axis is cuFFT's, and the middle one is not. */
  @OnEveryBackend
  void aMiddleAxisGivesWhatTheLastOneDoes(Device dev) {
    for (long n = 2; n <= (dev.isGpu() ? 5000 : 300); n = Fft.nextFastSize(n + 1)) {
      Trial trial = new Trial(dev, n);
      long[] shape = {2 + trial.below(5), n, 2 + trial.below(40)};
      boolean doubles = trial.oneIn(2);
      Tensor x = trial.tensor(Tensor.type(doubles, true), shape);
      DeviceArray data = upload(dev, x.dtype(), x.values(), shape);
      DeviceArray rows = data.transposeInto(dev.array(x.dtype(), shape[0], shape[2], n), 0, 2, 1);
      dev.fft(rows.shape()).axes(2).forward(rows);
      Fft middle = dev.fft(shape).axes(1);
      middle.forward(data);
      double[] expected = download(rows.transposeInto(dev.array(x.dtype(), shape), 0, 2, 1));
      assertClose(expected, download(data), doubles ? 2e-15 : 1e-6, "forward, " + n);
      middle.inverse(data);
      assertClose(x.values(), download(data), doubles ? 2e-15 : 1e-6, "back, " + n);
      DeviceArray real = data.convert(Tensor.type(doubles, false));
      RealFft halving = dev.realFft(shape).axes(1);
      DeviceArray half = dev.array(x.dtype(), halving.spectrumShape());
      halving.forward(real, half);
      middle.forward(real.convertInto(data));
      assertClose(
          download(data.cropInto(dev.array(x.dtype(), half.shape()), 0, 0, 0)),
          download(half),
          doubles ? 2e-15 : 1e-6,
          "real, " + n);
      expected = download(real);
      halving.inverse(half, real);
      assertClose(expected, download(real), doubles ? 2e-15 : 1e-6, "real back, " + n);
    }
  }
}
