package io.github.cufft4j.examples;

import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Recording;
import io.github.cufft4j.Scope;
import java.util.Locale;

/**
 * FT of the NAS Parallel Benchmarks: the heat equation by 3-D FFTs. Argument: the class, S or B.
 */
public final class NasFt {
  private static final int SAMPLES = 1024;

  private static final String STEP =
      """
      w *= exp(-4e-6 * PI * PI * (abs2(mode(0)) + abs2(mode(1)) + abs2(mode(2))))
      let j = index(0) + 1; checksum = sum(ifft(w).at(5 * j % nz, 3 * j % ny, j % nx))""";

  private NasFt() {}

  public static void main(String[] args) {
    String size = args.length > 0 ? args[0] : "S";
    try (Device dev = Device.open()) {
      double[][] checksums =
          switch (size) {
            case "S" -> checksums(dev, 64, 64, 64, 6);
            case "B" -> checksums(dev, 512, 256, 256, 20);
            default -> throw new IllegalArgumentException("the classes are S and B, given " + size);
          };
      for (int t = 0; t < checksums.length; t++) {
        System.out.printf(
            Locale.ROOT, "t = %2d: %.10f + %.10fi%n", t + 1, checksums[t][0], checksums[t][1]);
      }
    }
  }

  /** Returns the real and imaginary part of each step's checksum. */
  public static double[][] checksums(Device dev, int nx, int ny, int nz, int steps) {
    Scope s = dev.scope().bind("nx", nx).bind("ny", ny).bind("nz", nz);
    s.array("w", DType.COMPLEX128, nz, ny, nx).copyFromSlices(noise(nz, 2 * ny * nx));
    DeviceArray checksum = s.array("checksum", DType.COMPLEX128);
    s.formula("w = fft(w)").run();
    Recording step = dev.record(s.formula(STEP).over(SAMPLES)::run);
    double[][] checksums = new double[steps][];
    for (int t = 0; t < steps; t++) {
      step.run();
      checksums[t] = checksum.toDoubleArray();
    }
    return checksums;
  }

  /** The benchmark's own generator: multiply by 5^13, modulo 2^46. */
  private static double[][] noise(int planes, int length) {
    double[][] values = new double[planes][length];
    long state = 314159265;
    for (double[] plane : values) {
      for (int i = 0; i < length; i++) {
        state = (state * 1220703125L) & ((1L << 46) - 1);
        plane[i] = state * 0x1p-46;
      }
    }
    return values;
  }
}
