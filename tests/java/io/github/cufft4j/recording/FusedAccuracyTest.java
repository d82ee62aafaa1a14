package io.github.cufft4j.recording;

import static io.github.cufft4j.Numbers.assertClose;
import static io.github.cufft4j.Numbers.download;
import static io.github.cufft4j.Numbers.upload;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Formula;
import io.github.cufft4j.Numbers;
import io.github.cufft4j.OnEveryBackend;
import io.github.cufft4j.Prices;
import io.github.cufft4j.Recording;
import io.github.cufft4j.TrigTransform;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;

/** Fused transforms against plain ones. */
@Tag("shared-memory")
class FusedAccuracyTest {
  private static void checkAccuracy(
      Device dev,
      DType from,
      DType to,
      long[] shape,
      long[] outShape,
      Function<Device, BiConsumer<DeviceArray, DeviceArray>> transform) {
    boolean doubles = from == DType.FLOAT64 || from == DType.COMPLEX128;
    DeviceArray in = dev.array(from, shape);
    dev.formula(from.isComplex() ? "x = complex(randn(), randn())" : "x = randn()")
        .bind("x", in)
        .run();
    DeviceArray out = dev.array(to, outShape);
    // With the formula, fusing is a gain even for one pass.
    Formula negate = dev.formula("y = -y").bind("y", out);
    Recording recording =
        dev.record(
            () -> {
              transform.apply(dev).accept(in, out);
              negate.run();
            });
    String profile = recording.profile(1);
    // A GeForce leaves long lines and large transforms in double unfused.
    assertTrue(
        !profile.contains("unfused")
            || (System.getenv("CARD_SHARED_BYTES") != null
                && profile.matches("(?s).*(shared memory|too slow).*")),
        profile);
    try (Device cpu = Device.openCpu()) {
      DeviceArray expected = cpu.array(to.isComplex() ? DType.COMPLEX128 : DType.FLOAT64, outShape);
      transform
          .apply(cpu)
          .accept(
              upload(cpu, from.isComplex() ? DType.COMPLEX128 : DType.FLOAT64, download(in), shape),
              expected);
      assertClose(
          Numbers.times(download(expected), -1),
          download(out),
          doubles ? Numbers.DOUBLE_ERROR : Numbers.FLOAT_ERROR,
          profile);
    }
  }

  /** The bounds are those of plain transforms, against the CPU's in double. */
  @OnEveryBackend
  void fusedTransformsAreAsAccurateAsPlainOnes(Device model) {
    FusionTest.assumeFuses(model);
    List<long[]> shapes =
        model.isGpu()
            ? List.of(
                new long[] {1024},
                new long[] {1715},
                new long[] {200, 360},
                new long[] {1024, 1080},
                new long[] {27, 49, 125})
            : List.of(new long[] {60}, new long[] {16, 21});
    IntStream.range(0, 2 * shapes.size())
        .parallel()
        .forEach(
            i -> {
              long[] shape = shapes.get(i / 2);
              DType real = i % 2 == 0 ? DType.FLOAT64 : DType.FLOAT32;
              DType complex = i % 2 == 0 ? DType.COMPLEX128 : DType.COMPLEX64;
              try (Device dev = Prices.byTrips(model.openAnother(3))) {
                long[] half = dev.realFft(shape).spectrumShape();
                checkAccuracy(dev, complex, complex, shape, shape, on -> on.fft(shape)::inverse);
                checkAccuracy(dev, real, complex, shape, half, on -> on.realFft(shape)::forward);
                checkAccuracy(dev, complex, real, half, shape, on -> on.realFft(shape)::inverse);
                checkAccuracy(
                    dev, real, real, shape, shape, on -> on.dct(shape).type(2 + i % 3)::forward);
                checkAccuracy(
                    dev,
                    real,
                    real,
                    shape,
                    shape,
                    on -> on.dst(shape).type(2 + (i + 1) % 3)::forward);
                // Type 1 transforms the gaps between its samples.
                boolean sine = i / 2 % 2 == i % 2;
                long[] walled = Arrays.stream(shape).map(n -> sine ? n - 1 : n + 1).toArray();
                checkAccuracy(
                    dev,
                    real,
                    real,
                    walled,
                    walled,
                    on -> (sine ? on.dst(walled) : on.dct(walled)).type(1)::forward);
              }
            });
  }

  @OnEveryBackend
  void theLargestFloatsSurviveARoundTrip(Device dev) {
    double[] spike = new double[64];
    spike[0] = 1e37f;
    DeviceArray x = upload(dev, DType.FLOAT32, spike, 64);
    DeviceArray half = dev.array(DType.COMPLEX64, 33);
    List<Runnable> trips = new ArrayList<>();
    trips.add(
        () -> {
          dev.realFft(64).forward(x, half);
          dev.realFft(64).inverse(half, x);
        });
    for (int type = 2; type <= 4; type++) {
      TrigTransform cosine = dev.dct(64).type(type);
      trips.add(
          () -> {
            cosine.forward(x);
            cosine.inverse(x);
          });
    }
    for (Runnable trip : trips) {
      x.copyFrom(Numbers.floats(spike));
      trip.run();
      boolean survivesPlainly = Arrays.stream(download(x)).allMatch(Double::isFinite);
      assertTrue(survivesPlainly || trips.indexOf(trip) > 0);
      x.copyFrom(Numbers.floats(spike));
      dev.record(trip).run();
      if (survivesPlainly) {
        assertClose(spike, download(x), Numbers.FLOAT_ERROR, "trip " + trips.indexOf(trip));
      }
    }
  }
}
