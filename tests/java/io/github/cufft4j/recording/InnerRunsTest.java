package io.github.cufft4j.recording;

import static io.github.cufft4j.Numbers.assertContains;
import static io.github.cufft4j.Numbers.assertMessage;
import static io.github.cufft4j.Numbers.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Formula;
import io.github.cufft4j.OnEveryBackend;
import io.github.cufft4j.Recording;
import io.github.cufft4j.RunInterruptedException;
import io.github.cufft4j.Scope;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Recordings that run other recordings. */
class InnerRunsTest {
  private static Scope scalars(Device dev) {
    Scope s = dev.scope();
    Stream.of("n", "x", "steps", "inner", "outer").forEach(name -> s.array(name, DType.FLOAT64));
    return s;
  }

  /** 27 is the first number whose Collatz sequence takes over 100 steps: 111. */
  @OnEveryBackend
  void loopsNest(Device dev) {
    Scope s = scalars(dev);
    Recording collatz =
        dev.record(s.formula("x = x % 2 ? 3 * x + 1 : x / 2; steps += 1; inner = x == 1")::run);
    Formula start = s.formula("n += 1; x = n; steps = 0");
    Formula judge = s.formula("outer = steps > 100");
    Recording search =
        dev.record(
            () -> {
              start.run();
              assertEquals(0, collatz.runUntil(s.get("inner"), 1000));
              judge.run();
            });
    assertEquals(0, s.get("n").getDouble());
    assertEquals(27, search.runUntil(s.get("outer"), 1000));
    assertEquals(111, s.get("steps").getDouble());
    assertContains(search.profile(1), "2: runUntil", "3: formula for outer");
    assertEquals(18, s.get("steps").getDouble());
  }

  private static Recording nested(Recording inner, int levels, int times) {
    return levels == 0
        ? inner
        : nested(inner.device().record(() -> inner.run(times)), levels - 1, times);
  }

  @OnEveryBackend
  void countsMultiplyWithinTheLimits(Device dev) {
    Scope s = scalars(dev);
    Recording count = dev.record(s.formula("n += 1")::run);
    Recording deepest = nested(count, 8, 2);
    System.gc();
    deepest.run(3);
    nested(count, 1, 0).run();
    assertEquals(3 << 8, s.get("n").getDouble());
    assertRefused(() -> nested(deepest, 1, 1), "nest 8 deep");
    assertRefused(
        () -> dev.record(() -> IntStream.rangeClosed(0, 10_000).forEach(i -> count.run())),
        "10000 runs");
  }

  @OnEveryBackend
  void aClosedOneStopsTheRunBeforeItStarts(Device dev) {
    Scope s = scalars(dev);
    Formula count = s.formula("n += 1");
    Recording inner = dev.record(count::run);
    Recording outer =
        dev.record(
            () -> {
              count.run();
              inner.run();
            });
    inner.close();
    assertMessage(
        IllegalStateException.class, outer::run, "a recording that this one runs is closed");
    assertThrows(IllegalStateException.class, () -> dev.record(inner::run));
    assertEquals(0, s.get("n").getDouble());
  }

  @OnEveryBackend
  void anEndlessInnerLoopCanBeInterrupted(Device dev) {
    Scope s = scalars(dev);
    Recording inner = dev.record(s.formula("n += 1; inner = 0")::run);
    Recording outer = dev.record(() -> inner.runUntil(s.get("inner"), Long.MAX_VALUE));
    DeviceArray count = s.get("n");
    Thread runner = Thread.currentThread();
    CompletableFuture<Void> watcher =
        CompletableFuture.runAsync(
            () -> {
              while (count.getDouble() < 100) {
                Thread.onSpinWait();
              }
              runner.interrupt();
            });
    assertEquals(0, assertThrows(RunInterruptedException.class, () -> outer.run(5)).completed());
    assertTrue(Thread.interrupted());
    watcher.join();
  }
}
