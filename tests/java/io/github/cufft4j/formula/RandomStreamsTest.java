package io.github.cufft4j.formula;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Formula;
import io.github.cufft4j.OnEveryBackend;
import io.github.cufft4j.Recording;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntConsumer;
import java.util.function.LongFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Which numbers rand() gives, and what restarts them. */
class RandomStreamsTest {
  private static final long SEED_NEAR_ONE = 65552721;

  @OnEveryBackend
  void aDevicesSeedRestartsOldAndNewFormulasApart(Device dev) {
    DeviceArray x = dev.array(DType.FLOAT64, 4);
    IntConsumer draw = i -> dev.formula("x = rand()").bind("x", x.slice(i, i + 1)).run();
    Recording step = dev.record(() -> IntStream.range(0, 2).forEach(draw));
    LongFunction<double[]> member =
        seed -> {
          System.gc();
          dev.seed(seed);
          step.run(3);
          IntStream.range(2, 4).forEach(draw);
          return x.toDoubleArray();
        };
    double[] first = member.apply(7);
    assertEquals(
        8,
        DoubleStream.concat(DoubleStream.of(first), DoubleStream.of(member.apply(8)))
            .distinct()
            .count());
    assertArrayEquals(first, member.apply(7));
  }

  /** What run number {@code run} after {@code seed(seed)} draws first, by Java's SplitMix64. */
  private static double firstDraw(long seed, int run) {
    long ofRun = new SplittableRandom(seed).longs(run + 1).toArray()[run];
    return new SplittableRandom(new SplittableRandom(ofRun).nextLong()).nextDouble();
  }

  @OnEveryBackend
  void replaysFollowANewSeed(Device dev) {
    DeviceArray x = dev.array(DType.FLOAT64);
    Formula draw = dev.formula("x = rand()").bind("x", x);
    Recording member = dev.record(draw::run);
    for (long seed : new long[] {1, 2, 1}) {
      draw.seed(seed);
      member.run(3);
      assertEquals(firstDraw(seed, 2), x.toDoubleArray()[0]);
    }
  }

  @OnEveryBackend
  void seedingIsRecorded(Device dev) {
    DeviceArray x = dev.array(DType.FLOAT64);
    Formula add = dev.formula("x += rand()").bind("x", x).seed(5);
    dev.record(
            () -> {
              add.run();
              add.seed(9).run();
            })
        .run(3);
    assertEquals(
        firstDraw(5, 0) + 3 * firstDraw(9, 0) + 2 * firstDraw(9, 1), x.toDoubleArray()[0], 1e-15);
  }

  @OnEveryBackend
  void theSameSeedGivesAFormulaTheSameNumbersWheneverItWasMade(Device dev) {
    DeviceArray e = dev.array(DType.FLOAT64, 2);
    dev.seed(7);
    Formula first = dev.formula("e = rand()").bind("e", e.slice(0));
    Formula second = dev.formula("e = rand()").bind("e", e.slice(1));
    Recording both = dev.record(() -> List.of(first, second).forEach(Formula::run));
    both.run();
    double[] drawn = e.toDoubleArray();
    assertNotEquals(drawn[0], drawn[1]);
    dev.seed(7);
    List.of(second, first).forEach(Formula::run);
    assertArrayEquals(drawn, e.toDoubleArray());
    dev.seed(8);
    both.run(3);
    dev.seed(7);
    both.run();
    assertArrayEquals(drawn, e.toDoubleArray());
  }

  @OnEveryBackend
  void aFormulasOwnSeedOutlastsAnEarlierOneOfTheDevice(Device dev) {
    DeviceArray x = dev.array(DType.FLOAT64);
    Formula draw = dev.formula("x = rand()").bind("x", x);
    Recording step = dev.record(draw::run);
    dev.seed(7);
    draw.seed(3);
    step.run();
    assertEquals(firstDraw(3, 0), x.getDouble());
  }

  /** One double in 2^25 would round up to 1. */
  @OnEveryBackend
  void aDrawStaysBelowOneInAFloat(Device dev) {
    long seed = SEED_NEAR_ONE;
    assertEquals(1, (float) firstDraw(seed, 0));
    DeviceArray u = dev.array(DType.FLOAT32);
    DeviceArray wide = dev.array(DType.FLOAT64);
    for (String text : List.of("u = rand(); wide = 1", "let r = rand(); u = r; wide = r")) {
      dev.formula(text).bind("u", u).bind("wide", wide).seed(seed).run();
      assertEquals(Math.nextDown(1f), u.toFloatArray()[0], text);
    }
  }
}
