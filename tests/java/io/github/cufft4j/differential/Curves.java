package io.github.cufft4j.differential;

import io.github.cufft4j.Interpolation;
import java.util.Arrays;
import java.util.IdentityHashMap;
import org.apache.commons.math3.linear.LUDecomposition;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.linear.RealMatrix;

/** Each method of interpolation along one line, from its definition. */
final class Curves {
  private final Interpolation method;
  // For each list of nodes, the linear map from values to a spline's slopes.
  private final IdentityHashMap<double[], RealMatrix> slopeMaps = new IdentityHashMap<>();
  private double gain = 1;

  Curves(Interpolation method) {
    this.method = method;
  }

  /** How far a spline met so far can swing beyond its samples. */
  double greatestGain() {
    return gain;
  }

  double at(double[] x, boolean periodic, double[] samples, double point) {
    double[] y = Arrays.copyOf(samples, x.length);
    y[x.length - 1] = samples[periodic ? 0 : x.length - 1];
    int i = 0;
    while ((point - x[i]) * (point - x[i + 1]) > 0) {
      i++;
    }
    double width = x[i + 1] - x[i];
    double t = (point - x[i]) / width;
    if (method == Interpolation.NEAREST) {
      return y[t > 0.5 || (t == 0.5 && width < 0) ? i + 1 : i];
    }
    if (method != Interpolation.CUBIC && (t == 0 || t == 1)) {
      return y[i + (int) t];
    }
    if (method == Interpolation.LINEAR) {
      return (1 - t) * y[i] + t * y[i + 1];
    }
    double[] slopes =
        method == Interpolation.CUBIC
            ? Arrays.copyOfRange(
                slopeMaps.computeIfAbsent(x, key -> slopeMap(x, periodic)).operate(y), i, i + 2)
            : new double[] {pchipSlope(x, y, periodic, i), pchipSlope(x, y, periodic, i + 1)};
    double rise = y[i + 1] - y[i];
    return y[i]
        + t * rise
        + t * (1 - t) * ((1 - t) * (width * slopes[0] - rise) - t * (width * slopes[1] - rise));
  }

  /** Adds a multiple of the second derivative at one end of an interval to an equation. */
  private static void addCurvature(
      double[] slopes, double[] values, double[] x, int interval, int end, double factor) {
    double width = x[interval + 1] - x[interval];
    double weight = factor * (end == 0 ? -2 : 2) / width;
    slopes[interval + end] += 2 * weight;
    slopes[interval + 1 - end] += weight;
    values[interval + 1] += 3 * weight / width;
    values[interval] -= 3 * weight / width;
  }

  private static void addThird(
      double[] slopes, double[] values, double[] x, int interval, double factor) {
    double width = x[interval + 1] - x[interval];
    addCurvature(slopes, values, x, interval, 1, factor / width);
    addCurvature(slopes, values, x, interval, 0, -factor / width);
  }

  private RealMatrix slopeMap(double[] x, boolean periodic) {
    int n = x.length - 1;
    double[][] left = new double[n + 1][n + 1];
    double[][] right = new double[n + 1][n + 1];
    for (int i = periodic ? 0 : 1; i < n; i++) {
      addCurvature(left[i], right[i], x, Math.floorMod(i - 1, n), 1, 1);
      addCurvature(left[i], right[i], x, i, 0, -1);
    }
    if (periodic) {
      left[n][0] = 1;
      left[n][n] = -1;
    } else if (n == 1) {
      addCurvature(left[0], right[0], x, 0, 0, 1);
      addCurvature(left[1], right[1], x, 0, 1, 1);
    } else {
      addThird(left[0], right[0], x, 0, 1);
      addThird(left[n], right[n], x, n - 1, 1);
      if (n > 2) {
        addThird(left[0], right[0], x, 1, -1);
        addThird(left[n], right[n], x, n - 2, -1);
      }
    }
    RealMatrix map =
        new LUDecomposition(MatrixUtils.createRealMatrix(left))
            .getSolver()
            .solve(MatrixUtils.createRealMatrix(right));
    for (int i = 0; i < n; i++) {
      double steepest = map.getRowVector(i).getL1Norm() + map.getRowVector(i + 1).getL1Norm();
      gain = Math.max(gain, Math.abs(x[i + 1] - x[i]) * steepest / 2);
    }
    return map;
  }

  /** NaN beyond the ends, so that a gap and an end are alike. */
  private static double secant(double[] x, double[] y, boolean periodic, int interval) {
    int i = Math.floorMod(interval, x.length - 1);
    return periodic || i == interval ? (y[i + 1] - y[i]) / (x[i + 1] - x[i]) : Double.NaN;
  }

  private static double width(double[] x, int interval) {
    int i = Math.floorMod(interval, x.length - 1);
    return x[i + 1] - x[i];
  }

  private static double pchipSlope(double[] x, double[] y, boolean periodic, int node) {
    double before = secant(x, y, periodic, node - 1);
    double after = secant(x, y, periodic, node);
    if (Double.isNaN(before) || Double.isNaN(after)) {
      int end = Double.isNaN(before) ? node : node - 1;
      int next = Double.isNaN(before) ? node + 1 : node - 2;
      double near = secant(x, y, periodic, end);
      double far = secant(x, y, periodic, next);
      double share = width(x, end) / (width(x, end) + width(x, next));
      double slope = Double.isNaN(far) ? near : (1 + share) * near - share * far;
      if (slope * near <= 0) {
        return 0;
      }
      return near * far <= 0 && Math.abs(slope) > 3 * Math.abs(near) ? 3 * near : slope;
    }
    double first = 2 * width(x, node) + width(x, node - 1);
    double second = width(x, node) + 2 * width(x, node - 1);
    return before * after <= 0 ? 0 : (first + second) / (first / before + second / after);
  }
}
