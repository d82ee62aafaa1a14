package io.github.cufft4j.recording;

import static io.github.cufft4j.Numbers.assertMessage;
import static io.github.cufft4j.Numbers.assertRefused;
import static io.github.cufft4j.Numbers.filled;
import static io.github.cufft4j.Numbers.oneTo;
import static io.github.cufft4j.Numbers.random;
import static io.github.cufft4j.Numbers.rows;
import static io.github.cufft4j.Numbers.upload;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.cufft4j.Axis;
import io.github.cufft4j.Boundary;
import io.github.cufft4j.Convolution;
import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.DeviceOutOfMemoryException;
import io.github.cufft4j.Formula;
import io.github.cufft4j.Interpolation;
import io.github.cufft4j.Interpolator;
import io.github.cufft4j.Matrix;
import io.github.cufft4j.OnEveryBackend;
import io.github.cufft4j.RealFft;
import io.github.cufft4j.Recording;
import io.github.cufft4j.RunInterruptedException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;

class RecordingTest {
  /** A step with every kind of call in it. */
  private record Model(DeviceArray u, Runnable step) {
    static Model on(Device dev) {
      DeviceArray u = upload(dev, DType.FLOAT64, random(600, 1), 20, 30);
      DeviceArray v = dev.array(DType.FLOAT64, 20, 30);
      DeviceArray w = dev.array(DType.COMPLEX128, 20, 16);
      DeviceArray time = dev.array(DType.FLOAT64);
      DeviceArray peak = dev.array(DType.FLOAT64);
      RealFft fft = dev.realFft(20, 30);
      Formula tick = dev.formula("t += 0.25").bind("t", time);
      Formula decay = dev.formula("w *= exp(-0.01 * t * index(1))").bind("w", w).bind("t", time);
      Formula stir =
          dev.formula("u += a * randn(); peak = maxOf(abs(u))")
              .bind("u", u)
              .bind("peak", peak)
              .seed(3);
      Formula scale =
          dev.formula("u = (u + v) / peak").bind("u", u).bind("v", v).bind("peak", peak);
      Convolution blur = dev.convolution(rows(random(12, 2), 3), 20, 30).boundary(Boundary.EDGE);
      Convolution byFft = blur.algorithm(Convolution.Algorithm.FFT);
      Interpolator table =
          dev.interpolator(Interpolation.CUBIC, random(9, 3), Axis.periodic(0, 4, 9));
      Matrix matrix = dev.matrix(rows(random(900, 4), 30));
      return new Model(
          u,
          () -> {
            tick.run();
            fft.forward(u, w);
            decay.run();
            fft.inverse(w, u);
            stir.bind("a", 0.5).run();
            blur.convolve(u, u);
            byFft.adjoint(u, v);
            table.atInto(v, v);
            matrix.multiply(0.1, u.slice(0), 1, v.slice(1));
            u.rollInto(u, 1, 2).slice(3).copyFrom(v.slice(1));
            stir.bind("a", 0.1).run();
            scale.run();
          });
    }
  }

  @OnEveryBackend
  @Tag("serial")
  void unfusedReplaysEqualTheCalls(Device dev) {
    compareReplays(dev, calls -> FusionTest.recordWith("false", dev, calls), 0);
  }

  /** The step magnifies rounding some hundred times. */
  @OnEveryBackend
  void fusedReplaysEqualTheCallsToRounding(Device dev) {
    compareReplays(dev, dev::record, 1e-11);
  }

  private static void compareReplays(
      Device dev, Function<Runnable, Recording> recorder, double rounding) {
    Model recorded = Model.on(dev);
    Recording step = recorder.apply(recorded.step);
    assertArrayEquals(random(600, 1), recorded.u.toDoubleArray());
    dev.planCache().clear();
    dev.memoryPool().trim();
    System.gc();
    Model direct = Model.on(dev);
    for (int i = 0; i < 7; i++) {
      direct.step.run();
    }
    step.run(0);
    step.run(6);
    step.run();
    assertArrayEquals(direct.u.toDoubleArray(), recorded.u.toDoubleArray(), rounding);
  }

  @OnEveryBackend
  void callsThatNeedTheHostAreRefused(Device dev) {
    DeviceArray x = dev.array(DType.FLOAT64, 2);
    Formula count = dev.formula("x += 1").bind("x", x);
    Matrix matrix = dev.matrix(new double[2][2]);
    Interpolator table =
        dev.interpolator(Interpolation.LINEAR, oneTo(2), Axis.of(0, 1)).throwOutside();
    Recording empty = dev.record(() -> {});
    for (Runnable call :
        List.<Runnable>of(
            x::toDoubleArray,
            () -> dev.fft(1).forward(new double[2]),
            dev::synchronize,
            () -> empty.profile(1),
            () -> dev.record(() -> {}),
            () -> dev.array(DType.FLOAT32),
            () -> dev.convolution(x, 2),
            () -> table.atInto(x, x),
            () -> matrix.dominantEigenpair(0, 1))) {
      assertMessage(
          IllegalStateException.class,
          () ->
              dev.record(
                  () -> {
                    count.run();
                    call.run();
                  }),
          "cannot be recorded");
    }
    empty.run(5);
    count.run();
    assertArrayEquals(filled(2, 1), x.toDoubleArray());
  }

  @OnEveryBackend
  void otherThreadsAreNotRecorded(Device dev) {
    DeviceArray x = dev.array(DType.FLOAT64);
    Formula count = dev.formula("x += 1").bind("x", x);
    Recording step =
        dev.record(
            () -> {
              count.run();
              assertArrayEquals(
                  new double[] {1},
                  CompletableFuture.supplyAsync(
                          () -> {
                            count.run();
                            return x.toDoubleArray();
                          })
                      .join());
            });
    step.run(10);
    assertArrayEquals(new double[] {11}, x.toDoubleArray());
  }

  @OnEveryBackend
  void closingEndsARecording(Device dev) {
    DeviceArray z = dev.array(DType.COMPLEX128, 2, 10007);
    long used = dev.memoryPool().usedBytes();
    Recording first = dev.record(() -> dev.fft(10007).forward(z.slice(1)));
    first.close();
    first.close();
    assertEquals(used, dev.memoryPool().usedBytes());
    assertMessage(IllegalStateException.class, first::run, "recording is closed");
    Recording second = dev.record(() -> dev.fft(10007).forward(z.slice(1)));
    z.close();
    assertMessage(IllegalStateException.class, second::run, "recording uses", "closed");
    dev.close();
    assertMessage(IllegalStateException.class, second::run, "closed");
  }

  @OnEveryBackend
  void longRunCanBeInterrupted(Device dev) {
    assertInterrupted(dev, step -> step.run(Long.MAX_VALUE));
    assertInterrupted(dev, step -> step.runUntil(dev.array(DType.FLOAT64), Long.MAX_VALUE));
  }

  private static void assertInterrupted(Device dev, Consumer<Recording> endless) {
    DeviceArray x = dev.array(DType.FLOAT64);
    Recording step = dev.record(dev.formula("x += 1").bind("x", x)::run);
    Thread runner = Thread.currentThread();
    CompletableFuture<Void> watcher =
        CompletableFuture.runAsync(
            () -> {
              while (x.toDoubleArray()[0] < 1000) {
                Thread.onSpinWait();
              }
              runner.interrupt();
            });
    RunInterruptedException stopped =
        assertThrows(RunInterruptedException.class, () -> endless.accept(step));
    assertTrue(Thread.interrupted());
    watcher.join();
    assertArrayEquals(new double[] {(double) stopped.completed()}, x.toDoubleArray());
  }

  @OnEveryBackend
  void refusedCallLeavesNothingInARecording(Device dev) {
    DeviceArray x = dev.array(DType.FLOAT64, 2);
    DeviceArray other = dev.array(DType.FLOAT64, 3);
    Formula count = dev.formula("x += 1").bind("x", x);
    dev.memoryPool().setMaxBytes(7 << 19);
    DeviceArray large = dev.array(DType.COMPLEX128, 2, 1 << 16);
    Recording step =
        dev.record(
            () -> {
              count.run();
              long used = dev.memoryPool().usedBytes();
              assertRefused(() -> x.copyFrom(other), "shape");
              assertThrows(
                  DeviceOutOfMemoryException.class,
                  () ->
                      dev.resampler(new long[] {256, 256}, new long[] {128, 512})
                          .resample(
                              large.slice(0).reshape(256, 256), large.slice(1).reshape(128, 512)));
              assertEquals(used, dev.memoryPool().usedBytes());
            });
    other.close();
    large.close();
    step.run(2);
    assertArrayEquals(filled(2, 2), x.toDoubleArray());
  }

  @OnEveryBackend
  void longestRecordingRuns(Device dev) {
    int rows = 100_000;
    DeviceArray from = upload(dev, DType.FLOAT64, oneTo(rows), rows, 1);
    DeviceArray to = dev.array(DType.FLOAT64, rows, 1);
    try (Recording copies =
        dev.record(
            () -> IntStream.range(0, rows).forEach(i -> to.slice(i).copyFrom(from.slice(i))))) {
      copies.run();
    }
    assertArrayEquals(oneTo(rows), to.toDoubleArray());
  }
}
