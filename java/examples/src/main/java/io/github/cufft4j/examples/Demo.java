package io.github.cufft4j.examples;

import io.github.cufft4j.Device;
import io.github.cufft4j.RealFft;
import java.util.Locale;

/**
 * Transforms a field that holds one wave, checks that the spectrum shows it, and prints the time.
 */
public final class Demo {
  private static final int SIDE = 2048;
  private static final int WAVES_DOWN = 3;
  private static final int WAVES_ACROSS = 5;

  private Demo() {}

  public static void main(String[] args) {
    double[][] field = new double[SIDE][SIDE];
    for (int y = 0; y < SIDE; y++) {
      for (int x = 0; x < SIDE; x++) {
        field[y][x] = Math.cos(2 * Math.PI * (WAVES_DOWN * y + WAVES_ACROSS * x) / SIDE);
      }
    }
    double[][] spectrum = new double[SIDE][2 * (SIDE / 2 + 1)];

    try (Device dev = Device.open()) {
      System.out.println("Device: " + dev.name());
      RealFft fft = dev.realFft(SIDE, SIDE);
      fft.forward(field, spectrum); // the first call also plans
      long start = System.nanoTime();
      fft.forward(field, spectrum);
      double milliseconds = (System.nanoTime() - start) / 1e6;
      System.out.printf(Locale.ROOT, "Transformed %d x %d in %.2f ms%n", SIDE, SIDE, milliseconds);
    }

    double peak = SIDE * SIDE / 2.0;
    spectrum[WAVES_DOWN][2 * WAVES_ACROSS] -= peak;
    double worst = 0;
    for (double[] row : spectrum) {
      for (double value : row) {
        worst = Math.max(worst, Math.abs(value) / peak);
      }
    }
    if (!(worst < 1e-13)) {
      throw new IllegalStateException("the spectrum is off by " + worst);
    }
    System.out.printf(Locale.ROOT, "The spectrum is right: one peak, to within %.1e%n", worst);
  }
}
