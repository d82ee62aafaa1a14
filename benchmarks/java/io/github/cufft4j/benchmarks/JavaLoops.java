package io.github.cufft4j.benchmarks;

import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.HostData;
import io.github.cufft4j.Scope;

/** Formulas, and with the option `java` the loops that one would write in their place. */
final class JavaLoops {
  private static final int WINDOW = 32;
  private static final int HOP = 16;
  private static final String PIXEL =
      "image.at(index(0) * hop + index(2), index(1) * hop + index(3))";

  private JavaLoops() {}

  static Work contraction(Row row) {
    int n = (int) row.size();
    double[] c = row.real(1, 6, 6, n).toDoubleArray();
    double[] p = row.real(2, 6, n).toDoubleArray();
    double[] q = new double[6 * n];
    Runnable loop =
        () -> {
          for (int i = 0; i < 6; i++) {
            for (int x = 0; x < n; x++) {
              double sum = 0;
              for (int j = 0; j < 6; j++) {
                sum += c[(6 * i + j) * n + x] * p[j * n + x];
              }
              q[i * n + x] = sum;
            }
          }
        };
    return new Work(loop, () -> row.dev().arrayOf(HostData.of(q)), 1);
  }

  /** Cuts a square image of floats into overlapping windows, or adds such windows into it. */
  static Work windows(Row row) {
    int n = (int) row.shape()[0];
    int count = (n - WINDOW) / HOP + 1;
    boolean cuts = row.operation().equals("cut");
    Scope s = row.dev().scope().bind("hop", HOP).bind("image", row.real(1, n, n));
    s.bind("windows", row.real(2, count, count, WINDOW, WINDOW));
    DeviceArray result = s.get(cuts ? "windows" : "image");
    if (row.options().isEmpty()) {
      return new Work(
          s.formula(cuts ? "windows = " + PIXEL : PIXEL + " += windows")::run, () -> result, 1);
    }
    float[] image = s.get("image").toFloatArray();
    float[] windows = s.get("windows").toFloatArray();
    return new Work(
        () -> moveRows(image, n, windows, count, cuts),
        () -> result.copyFrom(cuts ? windows : image),
        1);
  }

  private static void moveRows(float[] image, int n, float[] windows, int count, boolean cuts) {
    for (int row = 0; row < count * count * WINDOW; row++) {
      int window = row / WINDOW;
      int start = (window / count * HOP + row % WINDOW) * n + window % count * HOP;
      if (cuts) {
        for (int x = 0; x < WINDOW; x++) {
          windows[row * WINDOW + x] = image[start + x];
        }
      } else {
        for (int x = 0; x < WINDOW; x++) {
          image[start + x] += windows[row * WINDOW + x];
        }
      }
    }
  }

  /** Reads or adds doubles at random places. */
  static Work atRandom(Row row) {
    boolean reads = row.operation().equals("gather");
    Scope s =
        row.dev().scope().bind("x", row.real(1, row.shape())).bind("y", row.real(2, row.shape()));
    s.bind("k", row.real(3, row.shape())).formula("k = floor(k * size(0))").run();
    if (row.options().isEmpty()) {
      return new Work(s.formula(reads ? "y = x.at(k)" : "y.at(k) += x")::run, () -> s.get("y"), 1);
    }
    double[] k = s.get("k").toDoubleArray();
    double[] x = s.get("x").toDoubleArray();
    double[] y = s.get("y").toDoubleArray();
    Runnable loop =
        () -> {
          for (int i = 0; i < k.length; i++) {
            if (reads) {
              y[i] = x[(int) k[i]];
            } else {
              y[(int) k[i]] += x[i];
            }
          }
        };
    return new Work(loop, () -> s.get("y").copyFrom(y), 1);
  }
}
