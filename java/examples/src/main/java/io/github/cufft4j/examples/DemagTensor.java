package io.github.cufft4j.examples;

/**
 * The field that one magnetised cell of a film makes in another (Newell, Williams and Dunlop,
 * 1993).
 */
final class DemagTensor {
  // Further off, the exact differences cancel, and a dipole's field is the more accurate.
  private static final int EXACT_CELLS = 30;

  private DemagTensor() {}

  /** 4 pi N times the scale, for xx, yy, zz and xy, on a periodic grid of twice the film's size. */
  static float[] of(int ny, int nx, double side, double thickness, double scale) {
    float[] out = new float[16 * ny * nx];
    for (int j = 1 - ny; j < ny; j++) {
      for (int i = 1 - nx; i < nx; i++) {
        double[] n =
            i * i + j * j < EXACT_CELLS * EXACT_CELLS
                ? exact(i * side, j * side, side, thickness)
                : dipole(i * side, j * side, side * side * thickness);
        for (int c = 0; c < 4; c++) {
          out[(c * 2 * ny + Math.floorMod(j, 2 * ny)) * 2 * nx + Math.floorMod(i, 2 * nx)] =
              (float) (scale * n[c]);
        }
      }
    }
    return out;
  }

  private static double[] dipole(double x, double y, double volume) {
    double r2 = x * x + y * y;
    double d = volume / (r2 * r2 * Math.sqrt(r2));
    return new double[] {d * (r2 - 3 * x * x), d * (r2 - 3 * y * y), d * r2, -3 * d * x * y};
  }

  private static double[] exact(double x, double y, double side, double thickness) {
    double[] n = new double[4];
    for (int corner = 0; corner < 27; corner++) {
      int a = corner % 3 - 1;
      int b = corner / 3 % 3 - 1;
      int c = corner / 9 - 1;
      double weight =
          (2 - 3 * a * a) * (2 - 3 * b * b) * (2 - 3 * c * c) / (side * side * thickness);
      double u = x + a * side;
      double v = y + b * side;
      double z = c * thickness;
      n[0] += weight * diagonal(u, v, z);
      n[1] += weight * diagonal(v, u, z);
      n[2] += weight * diagonal(z, v, u);
      n[3] += weight * offDiagonal(u, v, z);
    }
    return n;
  }

  private static double asinh(double a, double b) {
    return b == 0 ? 0 : Math.log((a + Math.hypot(a, b)) / b);
  }

  private static double atan(double a, double b) {
    return b == 0 ? 0 : Math.atan(a / b);
  }

  private static double diagonal(double x, double y, double z) {
    double r = Math.sqrt(x * x + y * y + z * z);
    return y / 2 * (z * z - x * x) * asinh(y, Math.hypot(x, z))
        + z / 2 * (y * y - x * x) * asinh(z, Math.hypot(x, y))
        - x * y * z * atan(y * z, x * r)
        + (2 * x * x - y * y - z * z) * r / 6;
  }

  private static double offDiagonal(double x, double y, double z) {
    double r = Math.sqrt(x * x + y * y + z * z);
    return x * y * z * asinh(z, Math.hypot(x, y))
        + y / 6 * (3 * z * z - y * y) * asinh(x, Math.hypot(y, z))
        + x / 6 * (3 * z * z - x * x) * asinh(y, Math.hypot(x, z))
        - z * z * z / 6 * atan(x * y, z * r)
        - z * y * y / 2 * atan(x * z, y * r)
        - z * x * x / 2 * atan(y * z, x * r)
        - x * y * r / 3;
  }
}
