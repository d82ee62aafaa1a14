package io.github.cufft4j.benchmarks;

import static java.util.stream.Collectors.joining;

import io.github.cufft4j.Axis;
import io.github.cufft4j.Boundary;
import io.github.cufft4j.Convolution;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Fft;
import io.github.cufft4j.Formula;
import io.github.cufft4j.Indices;
import io.github.cufft4j.Interpolation;
import io.github.cufft4j.Interpolator;
import io.github.cufft4j.Matrix;
import io.github.cufft4j.RealFft;
import io.github.cufft4j.Resampler;
import io.github.cufft4j.Scope;
import io.github.cufft4j.TrigTransform;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** What a row of the sweep calls, and the result that is checked afterwards. */
record SweepWork(Runnable call, Supplier<DeviceArray> result) {
  static SweepWork of(SweepRow row) {
    DeviceArray x = row.real(1, row.shape());
    return switch (row.operation()) {
      case "fft", "filter" -> complexTransform(row, x);
      case "rfft", "irfft" -> realTransform(row, x);
      case "dct", "dst" -> trig(row, x);
      case "resample" -> resample(row, x);
      case "convolve" -> convolve(row, x);
      case "linear", "cubic", "spline", "table" -> interpolate(row, x);
      case "roll", "pad", "transpose", "take" -> rearrange(row, x);
      case "product" -> product(row, x);
      default -> formula(row, x);
    };
  }

  private static SweepWork into(DeviceArray out, Consumer<DeviceArray> call) {
    return new SweepWork(() -> call.accept(out), () -> out);
  }

  private static SweepWork intoReal(SweepRow row, long[] shape, Consumer<DeviceArray> call) {
    return into(row.dev().array(row.dtype(), shape), call);
  }

  private static SweepWork complexTransform(SweepRow row, DeviceArray multiplier) {
    Fft fft = row.dev().fft(row.shape()).axes(row.axisArray());
    DeviceArray z = row.complex();
    return into(
        row.dev().array(z.dtype(), row.shape()),
        row.operation().equals("fft")
            ? out -> fft.forward(z, out)
            : out -> fft.filter(z, multiplier, out));
  }

  private static SweepWork realTransform(SweepRow row, DeviceArray x) {
    RealFft fft = row.dev().realFft(row.shape()).axes(row.axisArray());
    DeviceArray spectrum = row.dev().array(row.complexType(), fft.spectrumShape());
    fft.forward(x, spectrum);
    return row.operation().equals("rfft")
        ? into(spectrum, out -> fft.forward(x, out))
        : intoReal(row, row.shape(), out -> fft.inverse(spectrum, out));
  }

  private static SweepWork trig(SweepRow row, DeviceArray x) {
    TrigTransform whole =
        row.operation().equals("dct") ? row.dev().dct(row.shape()) : row.dev().dst(row.shape());
    TrigTransform transform = whole.axes(row.axisArray());
    return intoReal(row, row.shape(), out -> transform.forward(x, out));
  }

  private static SweepWork resample(SweepRow row, DeviceArray x) {
    long[] fewer = row.shape();
    fewer[row.axis()] /= 2 + fewer[row.axis()] % 2;
    Resampler resampler = row.dev().resampler(row.shape(), fewer);
    return intoReal(row, fewer, out -> resampler.resample(x, out));
  }

  private static SweepWork convolve(SweepRow row, DeviceArray x) {
    Convolution convolution =
        row.dev().convolution(row.real(2, row.along(Long.parseLong(row.option()))), row.shape());
    return intoReal(row, row.shape(), out -> convolution.convolve(x, out));
  }

  /** A "spline" is a cubic table's update, and a "table" the making of one. */
  private static SweepWork interpolate(SweepRow row, DeviceArray x) {
    Device dev = row.dev();
    boolean makes = row.operation().equals("table");
    Interpolation method =
        makes
            ? Interpolation.valueOf(row.option())
            : row.operation().equals("linear") ? Interpolation.LINEAR : Interpolation.CUBIC;
    Axis[] axes =
        row.lengths().stream()
            .map(
                n ->
                    method == Interpolation.LINEAR
                        ? Axis.uniform(0, n - 1.0, n)
                        : Axis.periodic(0, n, n))
            .toArray(Axis[]::new);
    DeviceArray[] points = new DeviceArray[row.rank()];
    for (int a = 0; a < points.length; a++) {
      points[a] = row.real(2 + a, row.size());
      dev.formula("p = 1 + span * p")
          .bind("p", points[a])
          .bind("span", row.lengths().get(a) - 3.0)
          .run();
    }
    Interpolator table = dev.interpolator(method, x, axes).clampOutside();
    SweepWork lookUp = intoReal(row, new long[] {row.size()}, out -> table.atInto(out, points));
    if (!makes && !row.operation().equals("spline")) {
      return lookUp;
    }
    return new SweepWork(
        makes ? () -> dev.interpolator(method, x, axes).close() : () -> table.update(x),
        () -> {
          lookUp.call.run();
          return lookUp.result.get();
        });
  }

  private static SweepWork rearrange(SweepRow row, DeviceArray x) {
    long[] shifts =
        IntStream.range(0, row.rank()).mapToLong(a -> a == row.axis() ? 5 : 0).toArray();
    long[] margins = row.along(2);
    int[] reversed = IntStream.range(0, row.rank()).map(a -> row.rank() - 1 - a).toArray();
    return switch (row.operation()) {
      case "roll" -> intoReal(row, row.shape(), out -> x.rollInto(out, shifts));
      case "pad" ->
          intoReal(
              row,
              Arrays.stream(row.shape()).map(n -> n + 4).toArray(),
              out -> x.padInto(out, Boundary.WRAP, margins));
      case "transpose" -> intoReal(row, row.shape(), out -> x.transposeInto(out, reversed));
      default -> {
        long size = row.size();
        Indices places =
            row.dev().indices(LongStream.range(0, size).map(i -> i * 1000003 % size).toArray());
        yield intoReal(row, row.shape(), out -> x.takeInto(out, places));
      }
    };
  }

  private static SweepWork product(SweepRow row, DeviceArray x) {
    Matrix matrix = row.dev().matrix(x);
    DeviceArray v = row.real(2, matrix.rows());
    return intoReal(
        row,
        v.shape(),
        row.axis() == 1
            ? out -> matrix.multiply(v, out)
            : out -> matrix.multiplyTransposed(v, out));
  }

  private static String laplacian(int rank) {
    return IntStream.range(0, 2 * rank)
        .mapToObj(
            side ->
                IntStream.range(0, rank)
                    .mapToObj(a -> a != side / 2 ? "0" : side % 2 == 0 ? "1" : "-1")
                    .collect(joining(",", "x[", "]")))
        .collect(joining(" + ", "y = ", " - " + 2 * rank + " * x"));
  }

  private static SweepWork formula(SweepRow row, DeviceArray x) {
    Scope scope = row.dev().scope().bind("x", x);
    long[] shape = row.shape();
    String text;
    switch (row.operation()) {
      case "laplacian" -> text = laplacian(row.rank());
      case "mode" -> text = "y = x * mode(" + row.axis() + ")";
      case "broadcast" -> {
        scope.bind("w", row.real(2, row.along(shape[row.axis()])));
        text = "y = x * w";
      }
      case "sum", "argmax" -> {
        for (int axis : row.axes()) {
          shape[axis] = 1;
        }
        text =
            "y = " + row.operation() + (row.axes().size() > 1 ? "(x)" : "(x, " + row.axis() + ")");
      }
      case "bins" -> {
        DeviceArray totals = scope.bind("k", row.real(2, shape)).array("y", row.dtype(), 256);
        Formula clear = scope.formula("y = 0");
        Formula add = scope.formula("y.at(256 * k) += x");
        return into(
            totals,
            out -> {
              clear.run();
              add.run();
            });
      }
      default -> throw new IllegalArgumentException("no operation " + row.operation());
    }
    DeviceArray y = scope.array("y", row.dtype(), shape);
    Formula formula =
        scope
            .formula(text)
            .boundary(row.option().isEmpty() ? Boundary.WRAP : Boundary.valueOf(row.option()));
    return into(y, out -> formula.run());
  }
}
