package io.github.cufft4j.benchmarks;

import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A row of the sweep, named as {@code operation.option:bits:axis:lengths}. The axis may be {@code
 * all}. Inputs and fingerprints are as in benchmarks/sweep_baselines.py.
 */
record SweepRow(
    Device dev,
    String operation,
    String option,
    DType dtype,
    List<Integer> axes,
    List<Long> lengths) {
  private static final String PATTERN = "index(0) * (index(0) + 7919 * seed) % 1000003 / 1000003";

  /**
   * A weighted sum of a result's scalars, and their norm. The weights average 0, so the sum is of
   * the norm's size.
   */
  record Fingerprint(double sum, double norm) {
    boolean matches(Fingerprint other, DType dtype) {
      double bound = norm * (dtype == DType.FLOAT32 ? 1e-4 : 1e-11);
      return Math.abs(sum - other.sum) <= bound && Math.abs(norm - other.norm) <= bound;
    }
  }

  static SweepRow named(Device dev, String name) {
    List<String> words = List.of(name.split(":"));
    List<String> label = List.of((words.get(0) + ".").split("\\.", -1));
    List<Long> lengths = words.stream().skip(3).map(Long::valueOf).toList();
    return new SweepRow(
        dev,
        label.get(0),
        label.get(1),
        words.get(1).equals("32") ? DType.FLOAT32 : DType.FLOAT64,
        words.get(2).equals("all")
            ? IntStream.range(0, lengths.size()).boxed().toList()
            : List.of(Integer.valueOf(words.get(2))),
        lengths);
  }

  int rank() {
    return lengths.size();
  }

  int axis() {
    return axes.get(0);
  }

  int[] axisArray() {
    return axes.stream().mapToInt(a -> a).toArray();
  }

  long[] shape() {
    return lengths.stream().mapToLong(n -> n).toArray();
  }

  long size() {
    return Arrays.stream(shape()).reduce(1, Math::multiplyExact);
  }

  /** This length on the row's axes, and 1 on the others. */
  long[] along(long length) {
    return IntStream.range(0, rank()).mapToLong(a -> axes.contains(a) ? length : 1).toArray();
  }

  DType complexType() {
    return dtype == DType.FLOAT32 ? DType.COMPLEX64 : DType.COMPLEX128;
  }

  DeviceArray real(int seed, long... shape) {
    DeviceArray x = dev.array(dtype, shape);
    dev.formula("x = " + PATTERN).bind("x", x.reshape(-1)).bind("seed", seed).run();
    return x;
  }

  DeviceArray complex() {
    DeviceArray z = dev.array(complexType(), shape());
    dev.formula("z = complex(x, y)")
        .bind("z", z)
        .bind("x", real(1, shape()))
        .bind("y", real(2, shape()))
        .run();
    return z;
  }

  Fingerprint fingerprint(DeviceArray result) {
    boolean complex = result.dtype().isComplex();
    DeviceArray sums = dev.array(DType.FLOAT64, 2);
    String weight = "(" + PATTERN + " - 0.5)";
    String term =
        complex
            ? "re(x) * %s + im(x) * %s"
                .formatted(
                    weight.replace("index(0)", "(2 * index(0))"),
                    weight.replace("index(0)", "(2 * index(0) + 1)"))
            : "x * " + weight;
    dev.formula("total = sum(" + term + "); squares = sum(abs2(x))")
        .bind("x", result.convert(complex ? DType.COMPLEX128 : DType.FLOAT64).reshape(-1))
        .bind("seed", 9)
        .bind("total", sums.slice(0, 1))
        .bind("squares", sums.slice(1, 2))
        .run();
    return new Fingerprint(sums.getDouble(0), Math.sqrt(sums.getDouble(1)));
  }
}
