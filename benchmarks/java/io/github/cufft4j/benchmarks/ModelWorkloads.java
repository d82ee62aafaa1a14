package io.github.cufft4j.benchmarks;

import static io.github.cufft4j.benchmarks.Workload.close;
import static io.github.cufft4j.benchmarks.Workload.entry;

import io.github.cufft4j.Axis;
import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Fft;
import io.github.cufft4j.Formula;
import io.github.cufft4j.Interpolation;
import io.github.cufft4j.Interpolator;
import io.github.cufft4j.Recording;
import io.github.cufft4j.Scope;
import java.util.Arrays;
import java.util.stream.IntStream;

/** The work that keeps a model's loop on the device. */
final class ModelWorkloads {
  static final int COUNT = 1 << 24;
  static final int STEPS = 2000;

  private ModelWorkloads() {}

  /** Random weights go into the first {@code used} of the bins. */
  static Workload bins(Device dev, int bins, int used, DType dtype) {
    Scope s = dev.scope().bind("used", used);
    DeviceArray k = s.array("k", dtype, COUNT);
    s.array("w", dtype, COUNT);
    DeviceArray totals = s.array("totals", dtype, bins);
    s.formula("k = floor(used * rand()); w = rand()").run();
    Formula add = s.formula("totals.at(k) += w");
    return new Workload(
        add::run,
        () -> {
          s.formula("totals = 0").run();
          add.run();
          DeviceArray expected = s.array("expected", DType.FLOAT64);
          s.formula("expected = sum(k == bin ? w : 0)").bind("bin", k.getDouble(0)).run();
          double miss = totals.getDouble((long) k.getDouble(0)) / expected.getDouble() - 1;
          return Math.abs(miss) < (dtype == DType.FLOAT64 ? 1e-9 : 1e-5);
        });
  }

  /** Each overlaps the next by three quarters. */
  static Workload frames(Device dev, int length) {
    int count = COUNT / length;
    int hop = length / 4;
    Scope s = dev.scope().bind("hop", hop);
    DeviceArray x = s.array("x", DType.FLOAT64, COUNT / 4 + length);
    DeviceArray window = s.array("window", DType.FLOAT64, length);
    DeviceArray frames = s.array("frames", DType.FLOAT64, count, length);
    s.formula("x = rand()").run();
    s.formula("window = rand()").run();
    return new Workload(
        s.formula("frames = x.at(index(0) * hop + index(1)) * window")::run,
        () ->
            close(
                frames.getDouble(count - 1, 7),
                x.getDouble((count - 1L) * hop + 7) * window.getDouble(7)));
  }

  /** A small monotone table on uneven nodes, as a power curve is. It reproduces a line. */
  static Workload curve(Device dev, boolean inFormula) {
    double[] nodes = IntStream.range(0, 30).mapToDouble(i -> i * i / 841.0).toArray();
    Interpolator table = dev.interpolator(Interpolation.MONOTONE, nodes, Axis.of(nodes));
    Scope s = dev.scope().bind("f", table);
    DeviceArray x = s.array("x", DType.FLOAT64, COUNT);
    DeviceArray y = s.array("y", DType.FLOAT64, COUNT);
    s.formula("x = rand()").run();
    Formula call = s.formula("y = f(x)");
    return new Workload(
        inFormula ? call::run : () -> table.atInto(y, x),
        () -> close(entry(y, COUNT - 1), entry(x, COUNT - 1)));
  }

  /** A step is a count, and unless {@code side} is 0, a transform there and back. */
  static Workload steps(Device dev, int side, boolean until) {
    Scope s = dev.scope().bind("steps", STEPS);
    DeviceArray count = s.array("count", DType.FLOAT64);
    DeviceArray done = s.array("done", DType.FLOAT64);
    DeviceArray z = dev.array(DType.COMPLEX128, Math.max(side, 1), Math.max(side, 1));
    Fft fft = dev.fft(z.shape());
    Formula tick = s.formula("count += 1; done = count % steps == 0");
    Recording step =
        dev.record(
            () -> {
              if (side > 0) {
                fft.forward(z);
                fft.inverse(z);
              }
              tick.run();
            });
    Runnable call = until ? () -> step.runUntil(done, Long.MAX_VALUE) : () -> step.run(STEPS);
    return new Workload(
        call,
        () -> {
          double before = count.getDouble();
          call.run();
          return count.getDouble() == before + STEPS;
        });
  }

  static Workload update(Device dev, int rank, int length, int order) {
    long[] shape = new long[rank];
    Arrays.fill(shape, length);
    DeviceArray values = dev.array(DType.FLOAT64, shape);
    Axis[] axes =
        Arrays.stream(shape).mapToObj(n -> Axis.uniform(0, length - 1, n)).toArray(Axis[]::new);
    Interpolator table =
        dev.interpolator(order == 1 ? Interpolation.LINEAR : Interpolation.CUBIC, values, axes);
    dev.formula("v = 1 + rand()").bind("v", values).run();
    double[][] point = new double[rank][];
    Arrays.fill(point, new double[] {5});
    Arrays.fill(shape, 5);
    return new Workload(
        () -> table.update(values), () -> close(table.at(point)[0], values.getDouble(shape)));
  }

  static Workload transpose(Device dev, int[] axes) {
    DeviceArray x = Workload.randomArray(dev, DType.FLOAT64, 256, 256, 256);
    DeviceArray y = dev.array(DType.FLOAT64, x.shape());
    long[] place = {3, 100, 255};
    return new Workload(
        () -> x.transposeInto(y, axes),
        () ->
            x.getDouble(place)
                == y.getDouble(Arrays.stream(axes).mapToLong(a -> place[a]).toArray()));
  }

  static Workload sum(Device dev, int first, int second) {
    DeviceArray x = Workload.randomArray(dev, DType.FLOAT64, 256, 256, 256);
    DeviceArray y = dev.array(DType.FLOAT64, 256);
    Formula sum =
        dev.formula("y = sum(x, %s, %s)".formatted(first, second)).bind("x", x).bind("y", y);
    return new Workload(
        sum::run,
        () -> {
          DeviceArray ordered =
              x.transposeInto(
                  dev.array(DType.FLOAT64, x.shape()), 3 - first - second, first, second);
          return close(y.getDouble(9), Arrays.stream(ordered.slice(9).toDoubleArray()).sum());
        });
  }
}
