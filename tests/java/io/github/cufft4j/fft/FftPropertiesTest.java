package io.github.cufft4j.fft;

import static io.github.cufft4j.Numbers.DOUBLE_ERROR;
import static io.github.cufft4j.Numbers.FLOAT_ERROR;
import static io.github.cufft4j.Numbers.assertClose;
import static io.github.cufft4j.Numbers.doubles;
import static io.github.cufft4j.Numbers.download;
import static io.github.cufft4j.Numbers.filled;
import static io.github.cufft4j.Numbers.floats;
import static io.github.cufft4j.Numbers.random;
import static io.github.cufft4j.Numbers.times;
import static io.github.cufft4j.Numbers.upload;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.github.cufft4j.DType;
import io.github.cufft4j.Data;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Dft;
import io.github.cufft4j.Fft;
import io.github.cufft4j.HostData;
import io.github.cufft4j.Norm;
import io.github.cufft4j.Numbers;
import io.github.cufft4j.OnEveryBackend;
import io.github.cufft4j.RealFft;
import io.github.cufft4j.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Random shapes, axes and norms against the defining sums. A failure names its seed. */
class FftPropertiesTest {
  private static final int[] LENGTHS = {
    1, 1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 13, 16, 17, 30, 32, 35, 64, 67, 100, 128, 211
  };

  private record Problem(int seed, long[] shape, int[] axes, Norm norm, boolean doubles) {
    static Problem of(int seed) {
      Random random = new Random(seed * 0x9E3779B97F4A7C15L);
      long[] shape = new long[1 + random.nextInt(seed % 4 == 0 ? 8 : 4)];
      int choices = shape.length > 4 ? 7 : LENGTHS.length;
      do {
        Arrays.setAll(shape, axis -> LENGTHS[random.nextInt(choices)]);
      } while (Numbers.size(shape) > 20_000);
      List<Integer> order = new ArrayList<>(IntStream.range(0, shape.length).boxed().toList());
      Collections.shuffle(order, random);
      int[] axes =
          order.stream().limit(1 + random.nextInt(shape.length)).mapToInt(a -> a).toArray();
      if (random.nextBoolean()) {
        Arrays.sort(axes);
      }
      return new Problem(
          seed, shape, axes, List.of(Norm.values()).get(random.nextInt(4)), random.nextBoolean());
    }

    double scale(boolean inverse) {
      double n = Arrays.stream(axes).mapToLong(axis -> shape[axis]).reduce(1, (a, b) -> a * b);
      return switch (norm) {
        case BACKWARD -> inverse ? 1 / n : 1;
        case FORWARD -> inverse ? 1 : 1 / n;
        case ORTHO -> 1 / Math.sqrt(n);
        case NONE -> 1;
      };
    }

    DType type(boolean complex) {
      return Types.type(doubles, complex);
    }

    void check(double[] expected, double[] actual, String how) {
      assertClose(expected, actual, doubles ? DOUBLE_ERROR : FLOAT_ERROR, this + ", " + how);
    }

    @Override
    public String toString() {
      return "seed %s: %s along %s, %s"
          .formatted(seed, Arrays.toString(shape), Arrays.toString(axes), norm);
    }
  }

  /** Numbers in the problem's precision, on the host or on the device. */
  private record Holder(Data data, Object array) {
    static Holder of(Device dev, boolean onDevice, DType dtype, long[] shape, double[] values) {
      if (onDevice) {
        return new Holder(upload(dev, dtype, values, shape), null);
      }
      double[] wide = values.clone();
      float[] narrow = floats(values);
      return Types.isDouble(dtype)
          ? new Holder(HostData.of(wide), wide)
          : new Holder(HostData.of(narrow), narrow);
    }

    double[] values() {
      if (data instanceof DeviceArray resident) {
        return download(resident);
      }
      return array instanceof float[] narrow ? doubles(narrow) : (double[]) array;
    }
  }

  private record Side(DType dtype, long[] shape, double[] values) {}

  private static void forEachProblem(Device dev, Consumer<Problem> test) {
    // cuFFT is slow to load each new family of kernels.
    IntStream.range(0, dev.isGpu() ? 80 : 300).mapToObj(Problem::of).forEach(test);
  }

  private static void checkOutOfPlace(
      Device dev, Problem p, Side in, Side out, boolean keeps, BiConsumer<Data, Data> run) {
    for (int places = 0; places < 4; places++) {
      Holder from = Holder.of(dev, places % 2 == 1, in.dtype, in.shape, in.values);
      Holder to =
          Holder.of(
              dev, places / 2 == 1, out.dtype, out.shape, filled(out.values.length, Double.NaN));
      run.accept(from.data, to.data);
      p.check(out.values, to.values(), in.dtype + " to " + out.dtype + ", places " + places);
      if (keeps) {
        assertArrayEquals(in.values, from.values(), p + ": the input changed");
      }
    }
  }

  @OnEveryBackend
  void complexTransforms(Device dev) {
    forEachProblem(
        dev,
        p -> {
          Fft fft = dev.fft(p.shape).axes(p.axes).norm(p.norm);
          Side in = new Side(p.type(true), p.shape, random(2 * Numbers.size(p.shape), p.seed));
          for (boolean inverse : new boolean[] {false, true}) {
            double[] expected =
                times(Dft.complex(in.values, p.shape, p.axes, inverse ? 1 : -1), p.scale(inverse));
            checkOutOfPlace(
                dev,
                p,
                in,
                new Side(in.dtype, p.shape, expected),
                true,
                inverse ? fft::inverse : fft::forward);
            for (boolean onDevice : new boolean[] {false, true}) {
              Holder data = Holder.of(dev, onDevice, in.dtype, p.shape, in.values);
              Consumer<Data> run = inverse ? fft::inverse : fft::forward;
              run.accept(data.data);
              p.check(expected, data.values(), "in place");
            }
          }
        });
  }

  /** The spectra are random, so none is Hermitian. */
  @OnEveryBackend
  void realTransforms(Device dev) {
    forEachProblem(
        dev,
        p -> {
          RealFft fft = dev.realFft(p.shape).axes(p.axes).norm(p.norm);
          long[] half = Dft.halved(p.shape, p.axes);
          assertArrayEquals(half, fft.spectrumShape());
          Side real = new Side(p.type(false), p.shape, random(Numbers.size(p.shape), p.seed));
          Side spectrum = new Side(p.type(true), half, random(2 * Numbers.size(half), p.seed));
          Side forward =
              new Side(
                  spectrum.dtype,
                  half,
                  times(Dft.realForward(real.values, p.shape, p.axes), p.scale(false)));
          Side inverse =
              new Side(
                  real.dtype,
                  p.shape,
                  times(Dft.realInverse(spectrum.values, p.shape, p.axes), p.scale(true)));
          checkOutOfPlace(dev, p, real, forward, true, fft::forward);
          checkOutOfPlace(dev, p, spectrum, inverse, true, fft::inverse);
          checkOutOfPlace(dev, p, spectrum, inverse, false, fft::inverseDestroying);

          int[] places = paddedPlaces(p, half);
          double[] padded = filled(spectrum.values.length, Double.NaN);
          IntStream.range(0, places.length).forEach(i -> padded[places[i]] = real.values[i]);
          for (boolean onDevice : new boolean[] {false, true}) {
            Holder data = Holder.of(dev, onDevice, spectrum.dtype, half, padded);
            fft.forwardPadded(data.data);
            p.check(forward.values, data.values(), "padded forward");
            data = Holder.of(dev, onDevice, spectrum.dtype, half, spectrum.values);
            fft.inversePadded(data.data);
            double[] result = data.values();
            p.check(
                inverse.values,
                Arrays.stream(places).mapToDouble(i -> result[i]).toArray(),
                "padded inverse");
          }
        });
  }

  private static int[] paddedPlaces(Problem p, long[] half) {
    int axis = p.axes[p.axes.length - 1];
    long inner = Numbers.size(Arrays.copyOfRange(p.shape, axis + 1, p.shape.length));
    long block = p.shape[axis] * inner;
    return IntStream.range(0, (int) Numbers.size(p.shape))
        .map(i -> (int) (i / block * 2 * half[axis] * inner + i % block))
        .toArray();
  }
}
