package io.github.cufft4j.examples;

import io.github.cufft4j.Device;
import io.github.cufft4j.Eigenpair;
import java.util.Locale;

/** The largest eigenvalue of a 512 x 512 matrix that a C program would fill from rand(). */
public final class DominantEigenvalue {
  private static final int SIZE = 512;

  private DominantEigenvalue() {}

  public static void main(String[] args) {
    int[] draws = glibcRand(SIZE * SIZE);
    double[][] rows = new double[SIZE][SIZE];
    for (int i = 0; i < draws.length; i++) {
      rows[i / SIZE][i % SIZE] = (draws[i] % 9999) / 2.0;
    }
    try (Device dev = Device.open()) {
      Eigenpair pair = dev.matrix(rows).dominantEigenpair(1e-13, 10_000);
      System.out.printf(
          Locale.ROOT,
          "Eigenvalue %.6f, %s after %d iterations%n",
          pair.value(),
          pair.converged() ? "converged" : "stopped",
          pair.iterations());
    }
  }

  /** The numbers of glibc's unseeded rand(): an additive generator with lags 3 and 31. */
  private static int[] glibcRand(int count) {
    int discarded = 344;
    int[] state = new int[discarded + count];
    state[0] = 1;
    for (int i = 1; i < state.length; i++) {
      state[i] =
          i < 31
              ? (int) (16807L * state[i - 1] % Integer.MAX_VALUE)
              : state[i - 31] + (i < 34 ? 0 : state[i - 3]);
    }
    int[] draws = new int[count];
    for (int i = 0; i < count; i++) {
      draws[i] = state[discarded + i] >>> 1;
    }
    return draws;
  }
}
