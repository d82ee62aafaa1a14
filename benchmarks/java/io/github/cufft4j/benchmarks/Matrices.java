package io.github.cufft4j.benchmarks;

import io.github.cufft4j.DType;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Matrix;
import java.util.Arrays;

/** Products with vectors. A dense one sums along the row's axis. */
final class Matrices {
  private Matrices() {}

  static Work dense(Row row) {
    boolean complex = row.operation().equals("complexProduct");
    long[] shape = row.shape();
    Matrix matrix = row.dev().matrix(complex ? row.complex(shape) : row.real(1, shape));
    DeviceArray x = complex ? row.complex(shape[row.axis()]) : row.real(2, shape[row.axis()]);
    DeviceArray y = row.dev().array(x.dtype(), shape[1 - row.axis()]);
    if (row.operation().equals("power")) {
      // A tolerance of 0 is never met, so each call makes all its iterations.
      int steps = row.option(0, 1);
      return new Work(
          () -> matrix.dominantEigenpair(0, steps),
          () -> y.copyFrom(matrix.dominantEigenpair(0, steps).vector()),
          steps);
    }
    return Work.into(
        y,
        row.axis() == 1
            ? out -> matrix.multiply(x, out)
            : out -> matrix.multiplyConjugateTransposed(x, out));
  }

  /**
   * The option is the entries of a row: 5 for neighbours on a square, and 0 for 1 + rows / i in the
   * i-th.
   */
  static Work sparse(Row row) {
    int rows = (int) row.size();
    int each = row.option(0, 5);
    int side = (int) Math.sqrt(rows);
    int[] neighbours = {-side, -1, 0, 1, side};
    int[] starts = new int[rows + 1];
    Arrays.setAll(starts, i -> i == 0 ? 0 : starts[i - 1] + (each > 0 ? each : 1 + rows / i));
    int[] columns = new int[starts[rows]];
    double[] random = Row.named(row.dev(), "sparse:64:0").real(3, columns.length).toDoubleArray();
    for (int i = 0; i < rows; i++) {
      for (int k = 0, length = starts[i + 1] - starts[i]; k < length; k++) {
        columns[starts[i] + k] =
            each == 5
                ? Math.floorMod(i + neighbours[k], rows)
                : (int) ((k + random[starts[i] + k]) / length * rows);
      }
    }
    DeviceArray values = row.real(1, columns.length);
    Matrix matrix =
        row.dtype() == DType.FLOAT32
            ? row.dev().sparseMatrix(starts, columns, values.toFloatArray(), rows)
            : row.dev().sparseMatrix(starts, columns, values.toDoubleArray(), rows);
    DeviceArray x = row.real(2, rows);
    return Work.intoReal(row, row.shape(), out -> matrix.multiply(x, out));
  }
}
