package io.github.cufft4j.differential;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.cufft4j.DType;
import io.github.cufft4j.Eigenpair;
import io.github.cufft4j.Matrix;
import java.util.Arrays;

/** Products, and eigenvalues that are known by construction. */
final class Matrices {
  private Matrices() {}

  static void product(Trial trial) {
    int budget = 4 * trial.budget();
    long[] shape = trial.shape(2, budget, budget);
    DType dtype = Tensor.type(trial.oneIn(2), false);
    Tensor entries = trial.tensor(dtype, shape);
    Matrix matrix = trial.own(trial.dev.matrix(trial.onDevice("entries", entries).data));
    boolean transposed = trial.note("transposed", trial.oneIn(2));
    double alpha = trial.note("alpha", (trial.below(9) - 4) / 2.0);
    double beta = trial.note("beta", trial.oneIn(2) ? 0 : (trial.below(9) - 4) / 2.0);
    Operand x = trial.anywhere("x", trial.tensor(dtype, shape[transposed ? 0 : 1]));
    Operand y = trial.anywhere("y", trial.tensor(dtype, shape[transposed ? 1 : 0]));
    double[] sums = Arrays.stream(y.initial.values()).map(old -> beta * old).toArray();
    for (int i = 0; i < entries.size(); i++) {
      int row = i / (int) shape[1];
      int column = i % (int) shape[1];
      sums[transposed ? column : row] +=
          alpha * entries.values()[i] * x.initial.values()[transposed ? row : column];
    }
    y.expect(sums, 0);
    trial.run(
        transposed
            ? () -> matrix.multiplyTransposed(alpha, x.data, beta, y.data)
            : () -> matrix.multiply(alpha, x.data, beta, y.data));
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
    Eigenpair pair = trial.own(trial.dev.matrix(rows)).dominantEigenpair(tolerance, 2000);
    assertTrue(pair.converged(), pair.toString());
    assertEquals(value, pair.value(), 10 * tolerance * Math.abs(value));
  }
}
