package io.github.cufft4j.arrays;

import static io.github.cufft4j.Numbers.assertMessage;
import static io.github.cufft4j.Numbers.oneTo;
import static io.github.cufft4j.Numbers.upload;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Fft;
import io.github.cufft4j.OnEveryBackend;
import java.nio.DoubleBuffer;
import org.junit.jupiter.api.function.Executable;

class DeviceArrayTest {
  private static void assertClosed(Executable call, String... parts) {
    assertMessage(IllegalStateException.class, call, parts);
  }

  @OnEveryBackend
  void reusedMemoryStartsAsZeros(Device dev) {
    upload(dev, DType.FLOAT64, oneTo(100), 100).close();
    assertArrayEquals(new double[100], dev.array(DType.FLOAT64, 100).toDoubleArray());
    assertEquals(1, dev.memoryPool().allocations());
  }

  @OnEveryBackend
  void viewsShareMemory(Device dev) {
    DeviceArray array = upload(dev, DType.FLOAT64, oneTo(12), 3, 2, 2);
    assertArrayEquals(new long[] {2, 2}, array.slice(1).shape());
    assertArrayEquals(new double[] {7, 8}, array.slice(1).slice(1).toDoubleArray());
    DeviceArray one = array.slice(1, 3).reshape(8).slice(7);
    assertEquals(0, one.shape().length);
    one.copyFrom(new double[] {-1});
    assertArrayEquals(new double[] {9, 10, 11, -1}, array.slice(2).toDoubleArray());
  }

  @OnEveryBackend
  void overlappingCopyReadsBeforeItWrites(Device dev) {
    int n = 500_000;
    DeviceArray array = upload(dev, DType.FLOAT64, oneTo(n), n);
    array.slice(1, n).copyFrom(array.slice(0, n - 1));
    assertArrayEquals(oneTo(n - 1), array.slice(1, n).toDoubleArray());
  }

  @OnEveryBackend
  void closingAnArrayEndsItsViews(Device dev) {
    DeviceArray array = dev.array(DType.COMPLEX128, 2, 4);
    DeviceArray first = array.slice(0);
    DeviceArray second = array.slice(1);
    first.close();
    assertClosed(first::toDoubleArray, "closed");
    assertArrayEquals(new double[8], second.toDoubleArray());
    array.close();
    array.close();
    assertEquals(0, dev.memoryPool().usedBytes());
    assertClosed(() -> dev.fft(4).forward(second), "data", "closed");
    assertClosed(() -> array.slice(0), "closed");
  }

  @OnEveryBackend
  void closingTheDeviceEndsAllButPinnedMemory(Device dev) {
    DeviceArray array = dev.array(DType.COMPLEX128, 4);
    Fft fft = dev.fft(4);
    DoubleBuffer pinned = dev.pinnedDoubles(4);
    dev.close();
    assertClosed(array::toDoubleArray, "closed");
    assertClosed(() -> fft.forward(new double[8]), "closed");
    assertClosed(() -> dev.fft(4), "closed");
    assertClosed(() -> dev.array(DType.FLOAT32, 1), "closed");
    assertClosed(dev::synchronize, "closed");
    assertClosed(() -> dev.planCache().size(), "closed");
    array.close();
    assertEquals(5, pinned.put(3, 5).get(3));
  }

  @OnEveryBackend
  void forgottenArraysAreFreedButNotUnderAView(Device dev) throws InterruptedException {
    DeviceArray view = upload(dev, DType.FLOAT64, oneTo(128), 2, 64).slice(0);
    long kept = dev.memoryPool().usedBytes();
    dev.array(DType.FLOAT64, 1 << 20);
    for (int i = 0; i < 1000 && dev.memoryPool().usedBytes() > kept; i++) {
      System.gc();
      Thread.sleep(10);
    }
    assertEquals(kept, dev.memoryPool().usedBytes());
    assertArrayEquals(oneTo(64), view.toDoubleArray());
  }
}
