package io.github.cufft4j.device;

import static io.github.cufft4j.Numbers.DOUBLE_ERROR;
import static io.github.cufft4j.Numbers.assertClose;
import static io.github.cufft4j.Numbers.assertRefused;
import static io.github.cufft4j.Numbers.complex;
import static io.github.cufft4j.Numbers.filled;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.MemoryPool;
import io.github.cufft4j.OnEveryBackend;
import io.github.cufft4j.PlanCache;

class CachesTest {
  private static void checkImpulse(Device dev, int n) {
    double[] data = new double[2 * n];
    data[0] = 1;
    dev.fft(n).forward(data);
    assertClose(complex(filled(n, 1)), data, DOUBLE_ERROR, "n = " + n);
  }

  @OnEveryBackend
  void steadyLoopPlansAndAllocatesNothing(Device dev) {
    double[] small = new double[2 * 64];
    double[] large = new double[2 * 1001 * 1024];
    DeviceArray field = dev.array(DType.FLOAT64, 6, 20, 30);
    Runnable step =
        () -> {
          dev.fft(64).forward(small);
          dev.fft(1001, 1024).axes(1).inverse(large);
          try (DeviceArray spectrum = dev.array(DType.COMPLEX128, 6, 11, 30)) {
            dev.realFft(6, 20, 30).axes(1).forward(field, spectrum);
            dev.realFft(6, 20, 30).axes(1).inverse(spectrum, field);
          }
        };
    step.run();
    long plans = dev.planCache().plansMade();
    long allocations = dev.memoryPool().allocations();
    assertTrue(plans >= 4 && allocations >= 3);
    for (int i = 0; i < 5; i++) {
      step.run();
    }
    assertEquals(plans, dev.planCache().plansMade());
    assertEquals(allocations, dev.memoryPool().allocations());
  }

  @OnEveryBackend
  void countLimitHolds(Device dev) {
    PlanCache cache = dev.planCache();
    cache.setLimits(5, Long.MAX_VALUE);
    for (int n = 1000; n < 3000; n += dev.isGpu() ? 50 : 1) {
      checkImpulse(dev, n);
      assertTrue(cache.size() <= 5);
    }
    assertEquals(5, cache.size());
    assertEquals(5, cache.maxPlans());
    cache.clear();
    assertEquals(0, cache.size());
    assertEquals(0, cache.bytes());
  }

  @OnEveryBackend
  void leastRecentlyUsedPlanGoesFirst(Device dev) {
    dev.planCache().setLimits(2, Long.MAX_VALUE);
    for (int n : new int[] {16, 32, 16, 64, 16}) {
      checkImpulse(dev, n);
    }
    assertEquals(3, dev.planCache().plansMade());
  }

  @OnEveryBackend
  void byteLimitHolds(Device dev) {
    PlanCache cache = dev.planCache();
    checkImpulse(dev, 1024);
    long limit = cache.bytes() * 3 / 2;
    cache.setLimits(100, limit);
    for (int n : new int[] {1000, 1024, 65536, 1000}) {
      checkImpulse(dev, n);
      assertTrue(cache.bytes() <= limit);
    }
    cache.setLimits(0, 0);
    checkImpulse(dev, 1024);
    assertEquals(0, cache.size());
    assertRefused(() -> cache.setLimits(-1, 0), "maxPlans", "given -1");
  }

  @OnEveryBackend
  void idleMemoryLimitHolds(Device dev) {
    MemoryPool pool = dev.memoryPool();
    pool.setMaxIdleBytes(3 << 20);
    for (int mebibytes : new int[] {1, 2, 4}) {
      try (DeviceArray array = dev.array(DType.FLOAT32, (long) mebibytes << 18)) {
        assertEquals(array.size() * 4, pool.usedBytes());
      }
    }
    assertEquals(3 << 20, pool.idleBytes());
    pool.setMaxIdleBytes(2 << 20);
    assertEquals(2 << 20, pool.idleBytes());
    pool.trim();
    assertEquals(0, pool.idleBytes());
    assertRefused(() -> pool.setMaxIdleBytes(-1), "maxIdleBytes");
  }
}
