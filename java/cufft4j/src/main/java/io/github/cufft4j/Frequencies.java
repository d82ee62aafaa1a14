package io.github.cufft4j;

/** The frequencies of a transform's bins. */
final class Frequencies {
  private Frequencies() {}

  static double[] of(long n, double spacing, boolean half) {
    if (n < 1) {
      throw new IllegalArgumentException("n: needed at least 1, given " + n);
    }
    if (spacing == 0 || !Double.isFinite(spacing)) {
      throw new IllegalArgumentException(
          "spacing: needed a finite number other than 0, given " + spacing);
    }
    double[] frequencies = new double[Shapes.javaLength(half ? n / 2 + 1 : n)];
    double step = 1 / (n * spacing);
    for (int k = 0; k < frequencies.length; k++) {
      frequencies[k] = (half || 2L * k < n ? k : k - n) * step;
    }
    return frequencies;
  }
}
