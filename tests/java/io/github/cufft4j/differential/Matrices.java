package io.github.cufft4j.differential;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.cufft4j.DType;
import io.github.cufft4j.Eigenpair;
import io.github.cufft4j.Matrix;
import io.github.cufft4j.Numbers;
import io.github.cufft4j.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Products, and eigenvalues that are known by construction. */
final class Matrices {
  private Matrices() {}

  enum Form {
    PLAIN,
    TRANSPOSED,
    CONJUGATE_TRANSPOSED
  }

  private record Entry(int row, int column, Complex value) {}

  static void product(Trial trial) {
    int budget = 4 * trial.budget();
    long[] shape = trial.shape(2, budget, budget);
    product(trial, trial.tensor(trial.option(DType.class), shape), trial.option(Form.class));
  }

  static void product(Trial trial, Tensor entries, Form form) {
    Matrix matrix = trial.own(trial.dev.matrix(trial.onDevice("entries", entries).data));
    int columns = (int) entries.shape()[1];
    multiply(
        trial,
        matrix,
        entries.dtype(),
        form,
        () ->
            IntStream.range(0, entries.size())
                .mapToObj(i -> new Entry(i / columns, i % columns, entries.get(i)))
                .iterator());
  }

  /**
   * Rows that are empty, short, about a block long or many blocks long, and often repeat a column.
   */
  static void sparseProduct(Trial trial) {
    int rows = trial.note("rows", trial.length(5000));
    int columns = trial.note("columns", trial.length(40_000));
    int usual = trial.note("usual row", trial.pick(List.of(0, 1, 6, 40, 300_000 / rows)));
    List<Entry> entries = new ArrayList<>();
    for (int row = 0; row < rows; row++) {
      int length = trial.oneIn(1 + rows / 3) ? trial.length(20_000) : trial.below(usual + 1);
      for (int i = 0, first = trial.below(columns); i < length; i++) {
        int column = trial.oneIn(2000) ? first : (first + i) % columns;
        entries.add(new Entry(row, column, Complex.of((trial.below(17) - 8) / 4.0)));
      }
    }
    Collections.shuffle(entries, new Random(trial.random.nextLong()));
    boolean compressed = trial.note("compressed", trial.oneIn(2));
    if (compressed) {
      entries.sort(Comparator.comparingInt(Entry::row));
    }
    int[] rowOf = entries.stream().mapToInt(Entry::row).toArray();
    int[] columnOf = entries.stream().mapToInt(Entry::column).toArray();
    double[] values = entries.stream().mapToDouble(entry -> entry.value.re()).toArray();
    int[] starts = new int[rows + 1];
    Arrays.stream(rowOf).forEach(row -> starts[row + 1]++);
    Arrays.parallelPrefix(starts, Integer::sum);
    boolean doubles = trial.oneIn(2);
    Matrix matrix =
        compressed
            ? (doubles
                ? trial.dev.sparseMatrix(starts, columnOf, values, columns)
                : trial.dev.sparseMatrix(starts, columnOf, Numbers.floats(values), columns))
            : (doubles
                ? trial.dev.sparseMatrix(rowOf, columnOf, values, rows, columns)
                : trial.dev.sparseMatrix(rowOf, columnOf, Numbers.floats(values), rows, columns));
    multiply(
        trial, trial.own(matrix), Types.type(doubles, false), trial.option(Form.class), entries);
  }

  private static void multiply(
      Trial trial, Matrix matrix, DType dtype, Form form, Iterable<Entry> entries) {
    boolean transposed = form != Form.PLAIN;
    double alpha = trial.note("alpha", (trial.below(9) - 4) / 2.0);
    double beta = trial.note("beta", trial.oneIn(2) ? 0 : (trial.below(9) - 4) / 2.0);
    Operand x =
        trial.anywhere("x", trial.tensor(dtype, transposed ? matrix.rows() : matrix.columns()));
    Operand y =
        trial.anywhere("y", trial.tensor(dtype, transposed ? matrix.columns() : matrix.rows()));
    Tensor sums = new Tensor(dtype, y.initial.shape(), Numbers.times(y.initial.values(), beta));
    for (Entry entry : entries) {
      int output = transposed ? entry.column : entry.row;
      Complex value = form == Form.CONJUGATE_TRANSPOSED ? entry.value.conjugate() : entry.value;
      sums.set(
          output,
          sums.get(output)
              .plus(
                  value.times(x.initial.get(transposed ? entry.row : entry.column)).times(alpha)));
    }
    y.expectExactly(sums);
    trial.run(
        switch (form) {
          case PLAIN -> () -> matrix.multiply(alpha, x.data, beta, y.data);
          case TRANSPOSED -> () -> matrix.multiplyTransposed(alpha, x.data, beta, y.data);
          case CONJUGATE_TRANSPOSED ->
              () -> matrix.multiplyConjugateTransposed(alpha, x.data, beta, y.data);
        });
  }

  /** Positive entries whose rows have one sum, in units that differ from one row to the next. */
  static void eigenvalue(Trial trial) {
    int n = trial.note("n", trial.length(260));
    double value = trial.note("value", (trial.oneIn(2) ? 1 : -1) * (0.5 + trial.below(4)));
    int spread = trial.note("units up to 2 to the", trial.oneIn(2) ? 0 : 40);
    int[] units = trial.random.ints(n, -spread, spread + 1).toArray();
    double[][] rows = new double[n][];
    for (int i = 0; i < n; i++) {
      rows[i] = trial.random.doubles(n, 0.1, 1).toArray();
      double sum = Arrays.stream(rows[i]).sum();
      for (int j = 0; j < n; j++) {
        rows[i][j] = Math.scalb(value * rows[i][j] / sum, units[i] - units[j]);
      }
    }
    double tolerance = trial.note("tolerance", Math.pow(10, -4 - trial.below(8)));
    Matrix matrix =
        trial.note("sparse", trial.oneIn(2))
            ? trial.dev.sparseMatrix(
                IntStream.rangeClosed(0, n).map(i -> i * n).toArray(),
                IntStream.range(0, n * n).map(i -> i % n).toArray(),
                Arrays.stream(rows).flatMapToDouble(Arrays::stream).toArray(),
                n)
            : trial.dev.matrix(rows);
    Eigenpair pair = trial.own(matrix).dominantEigenpair(tolerance, 2000);
    assertTrue(pair.converged(), pair.toString());
    assertEquals(value, pair.value(), 10 * tolerance * Math.abs(value));
  }
}
