package io.github.cufft4j.device;

import static io.github.cufft4j.Numbers.DOUBLE_ERROR;
import static io.github.cufft4j.Numbers.assertClose;
import static io.github.cufft4j.Numbers.assertMessage;
import static io.github.cufft4j.Numbers.assertRefused;
import static io.github.cufft4j.Numbers.complex;
import static io.github.cufft4j.Numbers.download;
import static io.github.cufft4j.Numbers.filled;
import static io.github.cufft4j.Numbers.floats;
import static io.github.cufft4j.Numbers.oneTo;
import static io.github.cufft4j.Numbers.part;
import static io.github.cufft4j.Numbers.random;
import static io.github.cufft4j.Numbers.rows;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.cufft4j.Boundary;
import io.github.cufft4j.Convolution;
import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.DeviceOutOfMemoryException;
import io.github.cufft4j.Dft;
import io.github.cufft4j.Formula;
import io.github.cufft4j.HostData;
import io.github.cufft4j.MemoryPool;
import io.github.cufft4j.OnEveryBackend;
import java.util.Arrays;
import java.util.stream.IntStream;

class MemoryTest {
  private static final long GIB = 1L << 30;

  /** On a GPU the arrays take 1 GiB and there is no cap. */
  @OnEveryBackend
  void forgottenArraysDoNotFillTheDevice(Device dev) {
    MemoryPool pool = dev.memoryPool();
    if (!dev.isGpu()) {
      pool.setMaxBytes(GIB / 4);
    }
    long bytes = dev.isGpu() ? GIB : GIB / 32;
    for (long made = 0; made < 3 * pool.maxBytes(); made += bytes) {
      DeviceArray forgotten = dev.array(DType.FLOAT64, bytes / 8);
      dev.record(() -> forgotten.slice(0).copyFrom(forgotten.slice(1))).run();
      assertTrue(pool.usedBytes() + pool.idleBytes() <= pool.maxBytes());
    }
  }

  @OnEveryBackend
  void capRefusesWithTheSizesAndLeavesNothing(Device dev) {
    MemoryPool pool = dev.memoryPool();
    pool.setMaxBytes(4 << 20);
    try (DeviceArray held = dev.array(DType.FLOAT32, 3 << 18)) {
      assertMessage(
          DeviceOutOfMemoryException.class,
          () -> held.convert(DType.FLOAT32),
          "needed 3145728",
          "3145728 of 4194304");
      double[] data = oneTo(1 << 18);
      assertThrows(DeviceOutOfMemoryException.class, () -> dev.fft(1 << 17).forward(data));
      assertArrayEquals(oneTo(1 << 18), data);
      assertEquals(3 << 20, pool.usedBytes());
    }
    assertEquals(1 << 16, dev.realFft(1 << 16).forwardCopy(filled(1 << 16, 1))[0], 1e-9);
    assertRefused(() -> pool.setMaxBytes(-1), "maxBytes");
  }

  @OnEveryBackend
  void reachingTheCapKeepsThePlans(Device dev) {
    dev.memoryPool().setMaxBytes(4 << 20);
    try (DeviceArray held = dev.array(DType.COMPLEX64, 3 << 11, 64)) {
      dev.fft(64).forward(held.slice(0));
      long plans = dev.planCache().size();
      assertThrows(DeviceOutOfMemoryException.class, () -> held.convert(DType.COMPLEX64));
      assertTrue(plans > 0);
      assertEquals(plans, dev.planCache().size());
    }
  }

  @OnEveryBackend
  void batchLargerThanTheCapStreamsThrough(Device dev) {
    int rows = 20_011;
    double[] field = random(rows * 45L, 1);
    double[] spectrum = Dft.realForward(field, new long[] {rows, 45}, new int[] {1});
    double[] whole = Dft.complex(complex(field), new long[] {rows, 45}, new int[] {1}, -1);
    dev.memoryPool().setMaxBytes(2 << 20);
    assertClose(spectrum, dev.realFft(rows, 45).axes(1).forwardCopy(field), DOUBLE_ERROR, "real");
    double[] re = field.clone();
    double[] im = new double[re.length];
    dev.fft(rows, 45).axes(1).forwardSplit(re, im);
    assertClose(part(whole, 1), im, DOUBLE_ERROR, "split, in place");

    dev.memoryPool().setMaxBytes(100 << 20);
    double[][] planes = new double[5][2 << 21]; // 32 MiB each
    Arrays.stream(planes).forEach(plane -> plane[0] = 3);
    dev.fft(5, 1024, 2048).axes(1, 2).forward(HostData.slices(planes));
    assertClose(complex(filled(1 << 21, 3)), planes[4], DOUBLE_ERROR, "large items");
  }

  @OnEveryBackend
  void optionsOfAConvolutionShareTheirSpectra(Device dev) {
    double[] x = random(5000, 1);
    Convolution c = dev.convolution(random(200, 2), 5000).algorithm(Convolution.Algorithm.FFT);
    double[] first = c.boundary(Boundary.WRAP).convolveCopy(x);
    long used = dev.memoryPool().usedBytes();
    for (int i = 0; i < 100; i++) {
      assertArrayEquals(first, c.boundary(Boundary.WRAP).convolveCopy(x));
      assertEquals(used, dev.memoryPool().usedBytes());
    }
    for (int origin = 0; origin < 200; origin++) {
      c.origin(origin).convolveCopy(x);
    }
    assertTrue(dev.memoryPool().usedBytes() < 100 * used);
    c.close();
    assertEquals(0, dev.memoryPool().usedBytes());
  }

  @OnEveryBackend
  void mistakesAreRefusedBeforeAnythingIsAllocated(Device dev) {
    Convolution huge = dev.convolution(new double[999], 1L << 32);
    DeviceArray floats = dev.array(DType.FLOAT32, 1 << 20, 2, 1, 1);
    long allocations = dev.memoryPool().allocations();
    assertRefused(
        () -> dev.matrix(new double[8], 20000, 20000), "entries: needed 400000000", "given 8");
    assertRefused(() -> dev.convolution(floats, 9, 9, 9, 9), "kernel", "1 to 3");
    assertRefused(() -> huge.convolveCopy(new double[8]), "in", "given 8");
    assertRefused(floats::toDoubleArray, "needed floats");
    assertEquals(allocations, dev.memoryPool().allocations());
    assertEquals(0, dev.planCache().plansMade());
  }

  @OnEveryBackend
  void reductionsTakeLessScratchThanTheirInput(Device dev) {
    for (long[] shape : new long[][] {{2, 2_500_000}, {65, 75_000}, {5000, 1000}}) {
      for (int axis = 0; axis < 2; axis++) {
        long[] given = axis == 0 ? shape : new long[] {shape[1], shape[0]};
        try (DeviceArray x = dev.array(DType.FLOAT32, given);
            DeviceArray results = dev.array(DType.FLOAT32, 5, shape[1])) {
          dev.formula("x = 1 + index(%s)".formatted(axis)).bind("x", x).run();
          Formula five =
              dev.formula(
                  "r0 = sum(x, #); r1 = minOf(x, #); r2 = maxOf(x, #); r3 = argmin(x, #); r4 = argmax(x, #)"
                      .replace("#", Integer.toString(axis)));
          IntStream.range(0, 5).forEach(i -> five.bind("r" + i, results.slice(i)));
          dev.memoryPool().trim();
          five.bind("x", x).run();
          assertTrue(dev.memoryPool().idleBytes() <= 4 * x.size(), Arrays.toString(given));
          assertArrayEquals(filled((int) shape[1], shape[0] - 1.0), download(results.slice(4)));
        }
      }
    }
  }
}
