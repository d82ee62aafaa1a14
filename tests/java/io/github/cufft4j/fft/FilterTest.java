package io.github.cufft4j.fft;

import static io.github.cufft4j.Numbers.DOUBLE_ERROR;
import static io.github.cufft4j.Numbers.FLOAT_ERROR;
import static io.github.cufft4j.Numbers.assertClose;
import static io.github.cufft4j.Numbers.assertRefused;
import static io.github.cufft4j.Numbers.complex;
import static io.github.cufft4j.Numbers.download;
import static io.github.cufft4j.Numbers.filled;
import static io.github.cufft4j.Numbers.oneTo;
import static io.github.cufft4j.Numbers.random;
import static io.github.cufft4j.Numbers.upload;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.github.cufft4j.DType;
import io.github.cufft4j.Data;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Dft;
import io.github.cufft4j.HostData;
import io.github.cufft4j.Norm;
import io.github.cufft4j.Numbers;
import io.github.cufft4j.OnEveryBackend;
import io.github.cufft4j.Types;
import java.util.Arrays;

class FilterTest {
  private interface Filter {
    void filter(Data in, DeviceArray multiplier, Data out);
  }

  /** The multiplier repeats through the spectrum. */
  private static double[] product(double[] spectrum, double[] factors, double scale) {
    double[] out = new double[spectrum.length];
    for (int i = 0; i < out.length; i += 2) {
      int j = i % factors.length;
      out[i] = scale * (spectrum[i] * factors[j] - spectrum[i + 1] * factors[j + 1]);
      out[i + 1] = scale * (spectrum[i] * factors[j + 1] + spectrum[i + 1] * factors[j]);
    }
    return out;
  }

  private static void check(Device dev, long[] shape, int[] axes, int multiplierRank) {
    double scale =
        1.0 / Arrays.stream(axes).mapToLong(axis -> shape[axis]).reduce(1, (a, b) -> a * b);
    for (boolean real : new boolean[] {false, true}) {
      long[] bins = real ? Dft.halved(shape, axes) : shape;
      long[] factorShape = Arrays.copyOfRange(bins, bins.length - multiplierRank, bins.length);
      double[] in = random(Numbers.size(shape) * (real ? 1 : 2), 1);
      double[] spectrum =
          real ? Dft.realForward(in, shape, axes) : Dft.complex(in, shape, axes, -1);
      Filter fft = real ? dev.realFft(shape).axes(axes)::filter : dev.fft(shape).axes(axes)::filter;
      String what =
          (real ? "real " : "complex ")
              + Arrays.toString(shape)
              + " along "
              + Arrays.toString(axes);
      for (DType type : DType.values()) {
        double[] factors = random(Numbers.size(factorShape) * Types.parts(type), 2);
        double[] scaled = product(spectrum, type.isComplex() ? factors : complex(factors), scale);
        double[] expected =
            real ? Dft.realInverse(scaled, shape, axes) : Dft.complex(scaled, shape, axes, 1);
        DeviceArray multiplier = upload(dev, type, factors, factorShape);
        DeviceArray resident = upload(dev, Types.type(Types.isDouble(type), !real), in, shape);
        double limit = 2 * (Types.isDouble(type) ? DOUBLE_ERROR : FLOAT_ERROR);
        fft.filter(resident, multiplier, resident);
        assertClose(expected, download(resident), limit, what + " by " + multiplier);
        if (Types.isDouble(type)) {
          double[] out = new double[in.length];
          fft.filter(HostData.of(in), multiplier, HostData.of(out));
          assertClose(expected, out, limit, what + " by " + multiplier + ", from the host");
        }
      }
    }
  }

  @OnEveryBackend
  void matchesTheThreeSteps(Device dev) {
    check(dev, new long[] {6, 9, 10}, new int[] {0, 1, 2}, 3);
    check(dev, new long[] {6, 9, 10}, new int[] {1}, 2);
    check(dev, new long[] {13001, 21}, new int[] {1}, 1);
    check(dev, new long[] {13001, 21}, new int[] {1}, 2);
  }

  @OnEveryBackend
  void readsItsMultiplierAtEachCallAndFollowsTheNorm(Device dev) {
    DeviceArray multiplier = upload(dev, DType.FLOAT64, new double[] {1, 0, 0}, 3);
    double[] data = oneTo(4);
    dev.realFft(4).filter(data, multiplier);
    assertArrayEquals(filled(4, 2.5), data, 1e-15);
    dev.realFft(4).norm(Norm.NONE).filter(data, multiplier.copyFrom(new double[] {2, 0, 0}));
    assertArrayEquals(filled(4, 20), data, 1e-14);
  }

  @OnEveryBackend
  void badMultiplier(Device dev) {
    double[] data = oneTo(8);
    assertRefused(
        () -> dev.realFft(8).filter(data, dev.array(DType.FLOAT64, 8)), "multiplier", "[5]", "[8]");
    assertRefused(
        () -> dev.fft(4).filter(data, dev.array(DType.FLOAT32, 4)),
        "multiplier",
        "FLOAT64",
        "FLOAT32");
    DeviceArray both = dev.array(DType.COMPLEX128, 4);
    assertRefused(() -> dev.fft(4).filter(both, both), "overlaps");
    assertArrayEquals(oneTo(8), data);
  }
}
