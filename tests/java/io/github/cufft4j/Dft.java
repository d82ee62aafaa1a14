package io.github.cufft4j;

import java.util.Arrays;
import java.util.stream.IntStream;

/** NumPy's transforms by the defining sums, compensated. Nothing here is scaled. */
public final class Dft {
  private Dft() {}

  public static double[] complex(double[] data, long[] shape, int[] axes, int sign) {
    for (int axis : axes) {
      data = along(data, (int) shape[axis], inner(shape, axis), sign);
    }
    return data;
  }

  public static long[] halved(long[] shape, int[] axes) {
    long[] half = shape.clone();
    half[axes[axes.length - 1]] = shape[axes[axes.length - 1]] / 2 + 1;
    return half;
  }

  public static double[] realForward(double[] real, long[] shape, int[] axes) {
    int last = axes[axes.length - 1];
    double[] full = complex(Numbers.complex(real), shape, axes, -1);
    int block = 2 * (int) shape[last] * inner(shape, last);
    int kept = 2 * (int) (shape[last] / 2 + 1) * inner(shape, last);
    return IntStream.range(0, full.length)
        .filter(i -> i % block < kept)
        .mapToDouble(i -> full[i])
        .toArray();
  }

  /** The other axes first; then the halved one, mirrored, keeping the real part. */
  public static double[] realInverse(double[] spectrum, long[] shape, int[] axes) {
    int last = axes[axes.length - 1];
    int n = (int) shape[last];
    int inner = inner(shape, last);
    double[] half = complex(spectrum, halved(shape, axes), Arrays.copyOf(axes, axes.length - 1), 1);
    double[] full = new double[2 * (int) Shapes.size(shape)];
    for (int i = 0; i < full.length / 2; i++) {
      int k = i / inner % n;
      int source = (i / inner / n * (n / 2 + 1) + Math.min(k, n - k)) * inner + i % inner;
      full[2 * i] = half[2 * source];
      full[2 * i + 1] = half[2 * source + 1] * (2 * k > n ? -1 : 1);
    }
    return Numbers.part(along(full, n, inner, 1), 0);
  }

  private static int inner(long[] shape, int axis) {
    return (int) Shapes.size(Arrays.copyOfRange(shape, axis + 1, shape.length));
  }

  private static double[] along(double[] in, int n, int inner, int sign) {
    double[] cos = new double[n];
    double[] sin = new double[n];
    for (int k = 0; k < n; k++) {
      double angle = 2 * Math.PI * (2 * k > n ? k - n : k) / n;
      cos[k] = Math.cos(angle);
      sin[k] = 2 * k == n ? 0 : sign * Math.sin(angle);
    }
    double[] out = new double[in.length];
    IntStream.range(0, in.length)
        .parallel()
        .forEach(
            scalar -> {
              int k = scalar / 2 / inner % n;
              int at = scalar / 2 * 2 - 2 * k * inner;
              double sum = 0;
              double lost = 0;
              for (int j = 0, root = 0; j < n; j++, at += 2 * inner) {
                double term =
                    scalar % 2 == 0
                        ? in[at] * cos[root] - in[at + 1] * sin[root]
                        : in[at] * sin[root] + in[at + 1] * cos[root];
                double next = sum + (term - lost);
                lost = (next - sum) - (term - lost);
                sum = next;
                root += root + k < n ? k : k - n;
              }
              out[scalar] = sum;
            });
    return out;
  }
}
