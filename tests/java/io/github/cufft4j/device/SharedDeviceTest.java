package io.github.cufft4j.device;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.cufft4j.Backends;
import io.github.cufft4j.Device;
import io.github.cufft4j.OnEveryBackend;
import io.github.cufft4j.Threads;
import java.util.Arrays;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("gpu")
@Tag("alone")
class SharedDeviceTest {
  private static void sendConstants(Device dev, int thread, int n, int rounds) {
    double[] data = new double[2 * n];
    for (int round = 0; round < rounds; round++) {
      Arrays.setAll(data, i -> i % 2 == 0 ? thread + 1 : 0);
      dev.fft(n).forward(data);
      assertEquals((double) n * (thread + 1), data[0], 1e-9);
    }
  }

  @OnEveryBackend
  void threadsShareOnePlan(Device dev) throws Exception {
    Threads.run(8, thread -> sendConstants(dev, thread, 65536, 500));
  }

  /**
   * Small transforms run outside the queue's lock, and evict each other's and the queue's plans.
   */
  @Test
  void threadsEvictEachOthersPlans() throws Exception {
    try (Device dev = Backends.open(Backends.hasGpu() ? "GPU_WITH_CPU" : "CPU", 4)) {
      dev.planCache().setLimits(2, Long.MAX_VALUE);
      Threads.run(8, thread -> sendConstants(dev, thread, 1024 << thread, 100));
    }
  }
}
