package io.github.cufft4j.arrays;

import static io.github.cufft4j.Numbers.assertRefused;
import static io.github.cufft4j.Numbers.complex;
import static io.github.cufft4j.Numbers.download;
import static io.github.cufft4j.Numbers.oneTo;
import static io.github.cufft4j.Numbers.part;
import static io.github.cufft4j.Numbers.random;
import static io.github.cufft4j.Numbers.upload;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.github.cufft4j.Boundary;
import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.OnEveryBackend;
import java.util.stream.IntStream;

class RearrangeTest {
  private static void assertHolds(DeviceArray array, double... expected) {
    assertArrayEquals(expected, download(array), 0);
  }

  @OnEveryBackend
  void smallCases(Device dev) {
    DeviceArray a = upload(dev, DType.FLOAT32, oneTo(6), 2, 3);
    DeviceArray b = dev.array(DType.FLOAT32, 2, 3);
    assertHolds(a.rollInto(b, 0, 1), 3, 1, 2, 6, 4, 5);
    assertHolds(a.rollInto(b, -3, Long.MIN_VALUE), 6, 4, 5, 3, 1, 2);
    assertHolds(a.fftshiftInto(b), 6, 4, 5, 3, 1, 2);
    assertHolds(b.ifftshiftInto(b), 1, 2, 3, 4, 5, 6);
    assertHolds(a.ifftshiftInto(b, -1), 2, 3, 1, 5, 6, 4);
    assertHolds(a.cropInto(dev.array(DType.FLOAT32, 2, 1), 0, 2), 3, 6);
    assertHolds(a.takeInto(dev.array(DType.FLOAT32, 4), dev.indices(5, 0, 0, -2)), 6, 1, 1, 5);
    assertHolds(
        a.copyBlockInto(a, new long[] {0, 1}, new long[] {0, 0}, new long[] {2, 2}),
        1,
        1,
        2,
        4,
        4,
        5);
  }

  @OnEveryBackend
  void convertsBetweenAllTypes(Device dev) {
    double[] values = random(2000, 1);
    for (DType from : DType.values()) {
      for (DType to : DType.values()) {
        double[] wide = from.isComplex() ? values : complex(part(values, 0));
        DeviceArray source =
            upload(dev, from, from.isComplex() ? values : part(values, 0), 10, 100);
        assertHolds(source.convert(to), to.isComplex() ? wide : part(wide, 0));
      }
    }
  }

  @OnEveryBackend
  void largeRoll(Device dev) {
    int width = 1237;
    int size = 1001 * width;
    DeviceArray a = upload(dev, DType.FLOAT64, oneTo(size), 1001, width);
    assertHolds(
        a.rollInto(a, 5, 700),
        IntStream.range(0, size)
            .mapToDouble(
                i ->
                    1
                        + Math.floorMod(i / width - 5, 1001) * width
                        + Math.floorMod(i % width - 700, width))
            .toArray());
  }

  /** A GPU moves these in wider words where their length and addresses allow. */
  @OnEveryBackend
  void rollsWholeRowsAtEveryAlignment(Device dev) {
    for (DType dtype : DType.values()) {
      for (int width : new int[] {1, 2, 3, 4, 6, 8, 520}) {
        int size = 5 * width;
        int scalars = dtype.isComplex() ? 2 * size : size;
        double[] expected =
            IntStream.range(0, scalars)
                .mapToDouble(i -> 1 + (i + scalars / 5 * 3) % scalars)
                .toArray();
        for (int offsets = 0; offsets < 16; offsets++) {
          int from = offsets / 4;
          int to = offsets % 4;
          DeviceArray source =
              dev.array(dtype, size + 3).slice(from, from + size).reshape(5, width);
          DeviceArray target = dev.array(dtype, size + 3).slice(to, to + size).reshape(5, width);
          source.copyFrom(upload(dev, dtype, oneTo(scalars), 5, width));
          assertHolds(source.rollInto(target, 2, 0), expected);
        }
      }
    }
  }

  @OnEveryBackend
  void badInput(Device dev) {
    DeviceArray a = dev.array(DType.FLOAT64, 2, 3);
    DeviceArray b = upload(dev, DType.FLOAT64, oneTo(12), 3, 4);
    assertRefused(() -> a.padInto(b, Boundary.EDGE, 2, 0), "before", "axis 0");
    assertRefused(() -> a.padInto(b, Boundary.EDGE, 0), "before", "needed 2", "given 1");
    assertRefused(() -> b.cropInto(a, 0, Long.MAX_VALUE), "start", "axis 1");
    assertRefused(() -> b.cropInto(a.reshape(6), 0), "target", "2 axes");
    assertRefused(
        () -> a.copyBlockInto(b, new long[] {2, 0}, new long[2], new long[] {2, 1}), "targetStart");
    assertRefused(
        () -> a.copyBlockInto(b, new long[2], new long[2], new long[] {-1, 1}), "lengths");
    assertRefused(() -> a.rollInto(b, 1, 1), "target", "[2, 3]", "[3, 4]");
    assertRefused(() -> a.fftshiftInto(a, 2), "axes", "given 2");
    assertRefused(
        () -> a.takeInto(b.slice(0), dev.indices(0, 1, 2, 6)), "indices", "-6 to 5", "given 6");
    assertRefused(() -> a.convertInto(b), "target");
    assertRefused(() -> dev.resampler(new long[] {4}, new long[] {4, 4}), "to", "1 axes");
    assertHolds(b, oneTo(12));
  }
}
