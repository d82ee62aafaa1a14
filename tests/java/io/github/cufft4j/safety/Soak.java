package io.github.cufft4j.safety;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.cufft4j.Device;
import io.github.cufft4j.Operations;
import io.github.cufft4j.Threads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.atomic.LongAdder;

/**
 * Eight threads run a seeded mix of operations. The JVM needs a fixed heap that is touched at the
 * start, so that any growth in resident memory is native.
 */
final class Soak {
  private static final int PHASES = 4;

  private Soak() {}

  static long residentBytes() throws IOException {
    String line =
        Files.readAllLines(Path.of("/proc/self/status")).stream()
            .filter(l -> l.startsWith("VmRSS"))
            .findFirst()
            .orElseThrow();
    return 1024 * Long.parseLong(line.replaceAll("[^0-9]", ""));
  }

  /** Returns the report, or throws if memory grew. */
  static String run(Device dev, long seconds) throws Exception {
    dev.planCache().setLimits(16, Long.MAX_VALUE);
    long[] resident = new long[PHASES];
    long[] idle = new long[PHASES];
    LongAdder operations = new LongAdder();
    for (int phase = 0; phase < PHASES; phase++) {
      long end = System.nanoTime() + seconds * 1_000_000_000 / PHASES;
      long seed = phase;
      Threads.run(
          8,
          thread -> {
            Random random = new Random(seed * 1_000_003 + thread * 7919L);
            do {
              Operations.runAny(dev, random);
              operations.increment();
            } while (System.nanoTime() < end);
          });
      for (int i = 0; i < 200 && (i < 3 || dev.memoryPool().usedBytes() > 0); i++) {
        System.gc();
        Thread.sleep(50);
      }
      assertEquals(0, dev.memoryPool().usedBytes());
      resident[phase] = residentBytes() >> 20;
      idle[phase] = dev.memoryPool().idleBytes() >> 20;
    }
    String report =
        "%s: %s operations; MiB resident %s, pooled %s"
            .formatted(dev, operations, Arrays.toString(resident), Arrays.toString(idle));

    assertTrue(resident[PHASES - 1] - resident[1] < 100 && idle[PHASES - 1] - idle[1] < 32, report);
    return report;
  }
}
