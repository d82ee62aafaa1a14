package io.github.cufft4j.benchmarks;

import static io.github.cufft4j.benchmarks.Workload.entry;

import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Matrix;
import io.github.cufft4j.Scope;
import io.github.cufft4j.TrigTransform;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Transforms with walls, and sparse and complex products. */
final class SolverWorkloads {
  private SolverWorkloads() {}

  /** A length with a minus sign is that of a batch. */
  static Workload trig(Device dev, boolean sine, int type, int bits, int[] lengths) {
    long[] shape = Arrays.stream(lengths).mapToLong(Math::abs).toArray();
    DeviceArray x = Workload.randomArray(dev, bits == 32 ? DType.FLOAT32 : DType.FLOAT64, shape);
    DeviceArray y = dev.array(x.dtype(), shape);
    TrigTransform plan =
        (sine ? dev.dst(shape) : dev.dct(shape))
            .type(type)
            .axes(IntStream.range(0, shape.length).filter(a -> lengths[a] > 0).toArray());
    return new Workload(
        () -> plan.forward(x, y),
        () -> {
          plan.inverse(y);
          return IntStream.of(0, 1234, (int) x.size() - 1)
              .allMatch(i -> Math.abs(entry(x, i) - entry(y, i)) < (bits == 32 ? 1e-4 : 1e-12));
        });
  }

  /**
   * Kind 0 is five points on a square, 1 has rows of 180, and in 2 row i has 1 + rows / (i + 1).
   */
  static Workload sparse(Device dev, int kind, int rows, int bits) {
    int side = (int) Math.sqrt(rows);
    int[] neighbours = {-side, -1, 0, 1, side};
    int[] starts = new int[rows + 1];
    Arrays.setAll(
        starts, i -> i == 0 ? 0 : starts[i - 1] + (kind == 0 ? 5 : kind == 1 ? 180 : 1 + rows / i));
    int[] columns = new int[starts[rows]];
    SplittableRandom random = new SplittableRandom(1);
    for (int row = 0; row < rows; row++) {
      int length = starts[row + 1] - starts[row];
      for (int k = 0; k < length; k++) {
        columns[starts[row] + k] =
            kind == 0
                ? Math.floorMod(row + neighbours[k], rows)
                : (int) ((k + random.nextDouble()) / length * rows);
      }
    }
    double[] doubles = new double[bits == 64 ? columns.length : 0];
    float[] floats = new float[bits == 32 ? columns.length : 0];
    Arrays.fill(doubles, 0.5);
    Arrays.fill(floats, 0.5f);
    Matrix a =
        bits == 32
            ? dev.sparseMatrix(starts, columns, floats, rows)
            : dev.sparseMatrix(starts, columns, doubles, rows);
    DeviceArray x = Workload.randomArray(dev, bits == 32 ? DType.FLOAT32 : DType.FLOAT64, rows);
    DeviceArray y = dev.array(x.dtype(), rows);
    double last =
        Arrays.stream(columns, starts[rows - 1], starts[rows])
            .mapToDouble(j -> 0.5 * entry(x, j))
            .sum();
    return new Workload(
        () -> a.multiply(x, y),
        () -> Math.abs(entry(y, rows - 1) / last - 1) < (bits == 32 ? 1e-5 : 1e-9));
  }

  static Workload complexProduct(Device dev, int size, boolean adjoint) {
    DeviceArray entries = Workload.randomArray(dev, DType.COMPLEX128, size, size);
    DeviceArray x = Workload.randomArray(dev, DType.COMPLEX128, size);
    Scope s = dev.scope().bind("a", entries).bind("x", adjoint ? x.reshape(-1, 1) : x);
    DeviceArray y = s.array("y", DType.COMPLEX128, size);
    Matrix a = dev.matrix(entries);
    return new Workload(
        adjoint ? () -> a.multiplyConjugateTransposed(x, y) : () -> a.multiply(x, y),
        () -> {
          DeviceArray miss = s.array("miss", DType.FLOAT64);
          s.formula(adjoint ? "y -= sum(conj(a) * x, 0)" : "y -= sum(a * x, 1)").run();
          s.formula("miss = maxOf(abs(y))").run();
          return miss.getDouble() < 1e-12 * size;
        });
  }
}
