package io.github.cufft4j.benchmarks;

import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jtransforms.fft.DoubleFFT_2D;

/**
 * The vortex of the turbulence example in plain Java, on all cores. Each complex inverse transform
 * carries two real fields, so it does no more FFT work than real transforms would.
 */
final class JTransformsVortex {
  private final int n;
  private final double dt;
  private final double nu;
  private final DoubleFFT_2D fft;
  private final double[] k;
  private final double[] derivative;
  private final double[] z;
  private final double[] stage;
  private final double[] total;
  private final double[] psiGradient;
  private final double[] zGradient;
  private final double[] advection;

  JTransformsVortex(int n) {
    this.n = n;
    dt = 0.25 / n;
    nu = 2 / (dt * Math.pow(2 * Math.pow(Math.PI * n, 2), 2));
    fft = new DoubleFFT_2D(n, n);
    k = IntStream.range(0, n).mapToDouble(i -> 2 * Math.PI * (2 * i < n ? i : i - n)).toArray();
    derivative = IntStream.range(0, n).mapToDouble(i -> 2 * i == n ? 0 : k[i] / n / n).toArray();
    z = new double[2 * n * n];
    for (int j = 0; j < n; j++) {
      for (int i = 0; i < n; i++) {
        z[j * n + i] =
            -0.25
                * Math.exp(
                    -(4 * Math.pow((double) i / n - 0.5, 2) + Math.pow((double) j / n - 0.5, 2))
                        / 0.045);
      }
    }
    fft.realForwardFull(z);
    for (int at = 0; at < z.length; at++) {
      z[at] *= -squaredWavenumber(at / 2 / n, at / 2 % n);
    }
    stage = z.clone();
    total = z.clone();
    psiGradient = new double[z.length];
    zGradient = new double[z.length];
    advection = new double[z.length];
  }

  void step() {
    for (int i = 0; i < 4; i++) {
      int number = i;
      eachRow(this::takeGradients);
      fft.complexInverse(psiGradient, false);
      fft.complexInverse(zGradient, false);
      eachRow(this::multiply);
      fft.realForwardFull(advection);
      eachRow(row -> update(row, number));
    }
  }

  double[] vorticity() {
    double[] field = z.clone();
    fft.complexInverse(field, true);
    return IntStream.range(0, n * n).mapToDouble(i -> field[2 * i]).toArray();
  }

  private void eachRow(IntConsumer task) {
    IntStream.range(0, n).parallel().forEach(task);
  }

  private double squaredWavenumber(int j, int i) {
    return k[i] * k[i] + k[j] * k[j];
  }

  /** The x derivative becomes the real part of the field, and the y derivative the imaginary. */
  private void takeGradients(int j) {
    for (int i = 0, at = 2 * j * n; i < n; i++, at += 2) {
      double toPsi = i + j == 0 ? 0 : -1 / squaredWavenumber(j, i);
      zGradient[at] = -derivative[j] * stage[at] - derivative[i] * stage[at + 1];
      zGradient[at + 1] = derivative[i] * stage[at] - derivative[j] * stage[at + 1];
      psiGradient[at] = toPsi * zGradient[at];
      psiGradient[at + 1] = toPsi * zGradient[at + 1];
    }
  }

  private void multiply(int j) {
    for (int at = j * n; at < (j + 1) * n; at++) {
      advection[at] =
          psiGradient[2 * at + 1] * zGradient[2 * at] - psiGradient[2 * at] * zGradient[2 * at + 1];
    }
  }

  private void update(int j, int number) {
    double weight = number == 0 || number == 3 ? dt / 6 : dt / 3;
    double ahead = number < 2 ? dt / 2 : dt;
    for (int i = 0, at = 2 * j * n; i < 2 * n; i++, at++) {
      double k2 = squaredWavenumber(j, i / 2);
      double slope = advection[at] - nu * k2 * k2 * stage[at];
      total[at] += weight * slope;
      if (number == 3) {
        z[at] = total[at];
      }
      stage[at] = number == 3 ? z[at] : z[at] + ahead * slope;
    }
  }
}
