package io.github.cufft4j.matrix;

import static io.github.cufft4j.Numbers.assertClose;
import static io.github.cufft4j.Numbers.assertRefused;
import static io.github.cufft4j.Numbers.filled;
import static io.github.cufft4j.Numbers.oneTo;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceOutOfMemoryException;
import io.github.cufft4j.Eigenpair;
import io.github.cufft4j.Matrix;
import io.github.cufft4j.OnEveryBackend;
import java.util.stream.IntStream;

class SparseMatrixTest {
  @OnEveryBackend
  void entriesComeInAnyOrderAndRepeatsAddUp(Device dev) {
    Matrix rows = dev.sparseMatrix(new int[] {0, 3, 3, 4}, new int[] {3, 0, 3, 1}, oneTo(4), 4);
    Matrix triplets =
        dev.sparseMatrix(
            new int[] {2, 0, 0, 0}, new int[] {1, 3, 0, 3}, new double[] {4, 3, 2, 1}, 3, 4);
    for (Matrix a : new Matrix[] {rows, triplets}) {
      assertArrayEquals(new double[] {18, 0, 8}, a.multiply(oneTo(4)));
      assertArrayEquals(new double[] {2, 12, 0, 4}, a.multiplyTransposed(oneTo(3)));
    }
    assertArrayEquals(
        new double[2],
        dev.sparseMatrix(new int[3], new int[0], new double[0], 3).multiply(oneTo(3)));
  }

  /**
   * A star's hub is one enormous row. Its eigenvalues are the diagonal's, and that plus or minus
   * sqrt(rays).
   */
  @OnEveryBackend
  void aStarHasItsEigenpair(Device dev) {
    for (int root : new int[] {3, 600}) {
      int n = root * root + 1;
      int[] rows =
          IntStream.range(0, 3 * n - 2)
              .map(i -> i < n ? i : i < 2 * n - 1 ? 0 : i - 2 * n + 2)
              .toArray();
      int[] columns =
          IntStream.range(0, rows.length)
              .map(i -> i < n ? i : i < 2 * n - 1 ? i - n + 1 : 0)
              .toArray();
      double[] values =
          IntStream.range(0, rows.length).mapToDouble(i -> i < n ? root : 1).toArray();
      Eigenpair pair = dev.sparseMatrix(rows, columns, values, n, n).dominantEigenpair(1e-11, 200);
      assertTrue(pair.converged());
      assertEquals(2 * root, pair.value(), 1e-9 * root);
      double[] vector = filled(n, Math.sqrt(0.5) / root);
      vector[0] = Math.sqrt(0.5);
      assertClose(vector, pair.vector(), 1e-9, "vector");
    }
  }

  @OnEveryBackend
  void badInputNamesItsCause(Device dev) {
    int[] columns = {0, 1};
    assertRefused(
        () -> dev.sparseMatrix(new int[] {0, 2, 1, 2}, columns, oneTo(2), 2), "rowStarts[2]");
    assertRefused(() -> dev.sparseMatrix(new int[] {1, 2}, columns, oneTo(2), 2), "rowStarts[0]");
    assertRefused(() -> dev.sparseMatrix(new int[] {0, 3}, columns, oneTo(2), 2), "rowStarts");
    assertRefused(() -> dev.sparseMatrix(new int[0], columns, oneTo(2), 2), "rowStarts");
    assertRefused(
        () -> dev.sparseMatrix(new int[] {0, 2}, columns, oneTo(2), 1), "columnIndices[1]");
    assertRefused(
        () -> dev.sparseMatrix(new int[] {0, 2}, new int[] {-1, 0}, oneTo(2), 2),
        "columnIndices[0]",
        "-1");
    assertRefused(() -> dev.sparseMatrix(new int[] {0, 2}, columns, oneTo(3), 2), "values");
    assertRefused(
        () -> dev.sparseMatrix(new int[] {0, 2}, columns, oneTo(2), 2, 2), "rowIndices[1]");
    assertRefused(() -> dev.sparseMatrix(new int[1], columns, oneTo(2), 2, 2), "rowIndices");
    assertRefused(() -> dev.sparseMatrix(columns, columns, oneTo(2), 2, 1L << 40), "columns");
  }

  @OnEveryBackend
  void sidesBeyondTheCapAreRefusedBeforeTheHostSortsAnything(Device dev) {
    dev.memoryPool().setMaxBytes(64 << 20);
    int[] corner = {0};
    // Sorting once would take the host 16 GB and a minute.
    long side = Integer.MAX_VALUE - 8;
    assertThrows(
        DeviceOutOfMemoryException.class,
        () -> dev.sparseMatrix(corner, corner, oneTo(1), side, side));
  }
}
