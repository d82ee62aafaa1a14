package io.github.cufft4j.device;

import static io.github.cufft4j.DType.COMPLEX128;
import static io.github.cufft4j.DType.FLOAT64;
import static io.github.cufft4j.Numbers.assertMessage;
import static io.github.cufft4j.Numbers.assertRefused;
import static io.github.cufft4j.Numbers.oneTo;
import static io.github.cufft4j.UnsafeInterop.address;
import static io.github.cufft4j.UnsafeInterop.view;
import static io.github.cufft4j.device.OwnKernel.check;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.cufft4j.Backends;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.OnEveryBackend;
import io.github.cufft4j.Recording;
import io.github.cufft4j.UnsafeInterop;
import java.util.Random;
import org.bytedeco.cuda.cudart.CUstream_st;
import org.bytedeco.cuda.global.cudart;
import org.bytedeco.javacpp.DoublePointer;
import org.bytedeco.javacpp.Pointer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UnsafeInteropTest {
  private static void assumeShares(Device dev) {
    assumeTrue(dev.isGpu() || dev.name().contains("staged"));
  }

  @Test
  void cpuSharesNothing() {
    try (Device dev = Device.openCpu()) {
      assertMessage(
          IllegalStateException.class, () -> address(dev.array(FLOAT64, 1)), "only a GPU");
      assertMessage(IllegalStateException.class, () -> UnsafeInterop.stream(dev), "only a GPU");
      assertMessage(IllegalStateException.class, () -> view(dev, 64, FLOAT64, 1), "only a GPU");
    }
  }

  @OnEveryBackend
  void viewSharesMemoryThatItDoesNotOwn(Device dev) {
    assumeShares(dev);
    DeviceArray x = dev.array(FLOAT64, 6).copyFrom(oneTo(6));
    assertEquals(address(x) + 16, address(x.slice(2, 4)));
    long used = dev.memoryPool().usedBytes();
    DeviceArray middle = view(dev, address(x) + 16, FLOAT64, 3);
    DeviceArray part = middle.slice(0);
    assertEquals(used, dev.memoryPool().usedBytes());
    Recording step = dev.record(dev.formula("m = 10 * m").bind("m", middle)::run);
    step.run(2);
    middle.close();
    assertArrayEquals(new double[] {1, 2, 300, 400, 500, 6}, x.toDoubleArray());
    assertThrows(IllegalStateException.class, step::run);
    assertThrows(IllegalStateException.class, () -> address(part));
  }

  @OnEveryBackend
  void overlapOfTwoViewsIsSeen(Device dev) {
    assumeShares(dev);
    DeviceArray z = dev.array(COMPLEX128, 9);
    DeviceArray first = view(dev, address(z), COMPLEX128, 8);
    DeviceArray second = view(dev, address(z) + 16, COMPLEX128, 8);
    assertRefused(() -> dev.fft(8).forward(first, second), "overlap");
    z.close();
  }

  @OnEveryBackend
  void refusesWhatCannotBeSuchAnArray(Device dev) {
    assumeShares(dev);
    DeviceArray x = dev.array(FLOAT64, 6);
    assertRefused(() -> view(dev, 0, FLOAT64, 1), "address", "other than 0");
    assertRefused(() -> view(dev, address(x) + 8, COMPLEX128, 1), "multiple of 16");
    assertRefused(() -> view(dev, address(x), FLOAT64, 1L << 40), "allocated");
    assertRefused(() -> view(dev, address(x), FLOAT64, 0), "shape");
    assertRefused(() -> view(dev, -8, FLOAT64, 1), "address");
    assertThrows(IllegalStateException.class, () -> dev.record(() -> UnsafeInterop.stream(dev)));
    x.close();
  }

  @Test
  @Tag("gpu")
  void ownKernelRunsBetweenTwoTransforms() {
    int n = 1 << 20;
    double[] data = new Random(1).doubles(2L * n).toArray();
    // Conjugating a spectrum conjugates the data and reverses it.
    double[] expected = new double[2 * n];
    for (int i = 0; i < n; i++) {
      expected[2 * i] = data[2 * ((n - i) % n)];
      expected[2 * i + 1] = -data[2 * ((n - i) % n) + 1];
    }
    try (Device dev = Backends.gpu()) {
      DeviceArray z = dev.array(COMPLEX128, n).copyFrom(data);
      OwnKernel.run(dev, z, n);
      assertArrayEquals(expected, z.toDoubleArray(), 1e-13);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void viewsAnotherLibrarysMemoryToItsLastByte(boolean fromPool) {
    try (Device dev = Backends.gpu()) {
      Pointer memory = new Pointer();
      check(
          fromPool
              ? cudart.cudaMallocAsync(memory, 8000, (CUstream_st) null)
              : cudart.cudaMalloc(memory, 8000));
      DoublePointer host = new DoublePointer(oneTo(1000));
      check(cudart.cudaMemcpy(memory, host, 8000, cudart.cudaMemcpyHostToDevice));
      check(cudart.cudaDeviceSynchronize());
      assertRefused(
          () -> view(dev, memory.address() + 8, FLOAT64, 1000), "7992 bytes", "given 8000");
      try (DeviceArray x = view(dev, memory.address(), FLOAT64, 1000)) {
        dev.formula("x = x * x").bind("x", x).run();
      }
      check(cudart.cudaMemcpy(host, memory, 8000, cudart.cudaMemcpyDeviceToHost));
      assertEquals(1e6, host.get(999));
      check(cudart.cudaFree(memory));
      assertRefused(() -> view(dev, memory.address(), FLOAT64, 1), "address");
    }
  }

  @Test
  @Tag("gpu")
  void refusesMemoryThatIsNotTheGpusOwn() {
    try (Device dev = Backends.gpu()) {
      Pointer pinned = new Pointer();
      Pointer managed = new Pointer();
      check(cudart.cudaMallocHost(pinned, 64));
      check(cudart.cudaMallocManaged(managed, 64));
      DoublePointer plain = new DoublePointer(8);
      assertRefused(() -> view(dev, plain.address(), FLOAT64, 1), "not a GPU's memory");
      assertRefused(() -> view(dev, pinned.address(), FLOAT64, 1), "not a GPU's memory");
      assertRefused(() -> view(dev, managed.address(), FLOAT64, 1), "managed");
      check(cudart.cudaFreeHost(pinned));
      check(cudart.cudaFree(managed));
    }
  }
}
