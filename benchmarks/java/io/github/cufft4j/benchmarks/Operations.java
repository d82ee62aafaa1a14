package io.github.cufft4j.benchmarks;

import static io.github.cufft4j.benchmarks.Work.into;
import static io.github.cufft4j.benchmarks.Work.intoReal;
import static java.util.stream.Collectors.joining;

import io.github.cufft4j.Boundary;
import io.github.cufft4j.Convolution;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Fft;
import io.github.cufft4j.Formula;
import io.github.cufft4j.Indices;
import io.github.cufft4j.RealFft;
import io.github.cufft4j.Resampler;
import io.github.cufft4j.Scope;
import io.github.cufft4j.TrigTransform;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Plain calls on dense arrays, as in benchmarks/peers/operations.py. */
final class Operations {
  private Operations() {}

  static Work complexTransform(Row row) {
    DeviceArray multiplier = row.real(1, row.shape());
    Fft fft = row.dev().fft(row.shape()).axes(row.axisArray());
    DeviceArray z = row.complex(row.shape());
    return into(
        row.dev().array(z.dtype(), row.shape()),
        row.operation().equals("fft")
            ? out -> fft.forward(z, out)
            : out -> fft.filter(z, multiplier, out));
  }

  static Work realTransform(Row row) {
    DeviceArray x = row.real(1, row.shape());
    RealFft fft = row.dev().realFft(row.shape()).axes(row.axisArray());
    DeviceArray spectrum = row.dev().array(row.complexType(), fft.spectrumShape());
    fft.forward(x, spectrum);
    return row.operation().equals("rfft")
        ? into(spectrum, out -> fft.forward(x, out))
        : intoReal(row, row.shape(), out -> fft.inverse(spectrum, out));
  }

  static Work trig(Row row) {
    DeviceArray x = row.real(1, row.shape());
    TrigTransform whole =
        row.operation().equals("dct") ? row.dev().dct(row.shape()) : row.dev().dst(row.shape());
    TrigTransform transform = whole.type(row.option(0, 2)).axes(row.axisArray());
    return intoReal(row, row.shape(), out -> transform.forward(x, out));
  }

  static Work resample(Row row) {
    DeviceArray x = row.real(1, row.shape());
    long[] fewer = row.shape();
    fewer[row.axis()] /= 2 + fewer[row.axis()] % 2;
    Resampler resampler = row.dev().resampler(row.shape(), fewer);
    return intoReal(row, fewer, out -> resampler.resample(x, out));
  }

  static Work convolve(Row row) {
    DeviceArray x = row.real(1, row.shape());
    Convolution convolution =
        row.dev().convolution(row.real(2, row.along(row.option(0, 3))), row.shape());
    return intoReal(row, row.shape(), out -> convolution.convolve(x, out));
  }

  static Work rearrange(Row row) {
    DeviceArray x = row.real(1, row.shape());
    long[] shifts =
        IntStream.range(0, row.rank()).mapToLong(a -> a == row.axis() ? 5 : 0).toArray();
    long[] margins = row.along(2);
    int last = row.rank() - 1;
    int[] reversed =
        IntStream.rangeClosed(0, last)
            .map(a -> a < row.axis() ? a : last + row.axis() - a)
            .toArray();
    return switch (row.operation()) {
      case "copy" -> intoReal(row, row.shape(), out -> out.copyFrom(x));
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

  private static String laplacian(int rank) {
    return IntStream.range(0, 2 * rank)
        .mapToObj(
            side ->
                IntStream.range(0, rank)
                    .mapToObj(a -> a != side / 2 ? "0" : side % 2 == 0 ? "1" : "-1")
                    .collect(joining(",", "x[", "]")))
        .collect(joining(" + ", "y = ", " - " + 2 * rank + " * x"));
  }

  static Work formula(Row row) {
    long[] shape = row.shape();
    long hop = shape[shape.length - 1] / 4;
    boolean frames = row.operation().equals("frames");
    Scope scope =
        row.dev()
            .scope()
            .bind("hop", (double) hop)
            .bind("x", frames ? row.real(1, (shape[0] + 4) * hop + 4) : row.real(1, shape));
    String text =
        switch (row.operation()) {
          case "laplacian" -> laplacian(row.rank());
          case "mode" -> "y = x * mode(" + row.axis() + ")";
          case "broadcast" -> "y = x * w";
          case "frames" -> "y = x.at(index(0) * hop + index(1)) * w";
          case "axpy" -> "y = 2 * x + y";
          case "squares" -> "y = sum(abs2(x))";
          default ->
              "y = %s(x%s)"
                  .formatted(
                      row.operation(),
                      row.axes().size() == row.rank() && row.rank() > 1
                          ? ""
                          : row.axes().stream().map(a -> ", " + a).collect(joining()));
        };
    if (text.endsWith("w")) {
      scope.bind("w", row.real(2, row.along(shape[row.axis()])));
    }
    if (row.operation().matches("sum|argmax|squares")) {
      row.axes().forEach(axis -> shape[axis] = 1);
    }
    Formula formula =
        scope
            .formula(text)
            .boundary(Boundary.valueOf(row.options().isEmpty() ? "WRAP" : row.options().get(0)));
    return into(scope.array("y", row.dtype(), shape), out -> formula.run());
  }

  /** The options are the bins, and how many of them are used. */
  static Work bins(Row row) {
    int bins = row.option(0, 256);
    Scope scope =
        row.dev().scope().bind("x", row.real(1, row.shape())).bind("k", row.real(2, row.shape()));
    scope.formula("k *= used").bind("used", row.option(1, bins)).run();
    List<Formula> calls = List.of(scope.formula("y = 0"), scope.formula("y.at(k) += x"));
    return into(scope.array("y", row.dtype(), bins), out -> calls.forEach(Formula::run));
  }
}
