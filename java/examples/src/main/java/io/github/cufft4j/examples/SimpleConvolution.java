package io.github.cufft4j.examples;

import io.github.cufft4j.Convolution;
import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import java.util.Locale;
import java.util.Random;

/** The problem of NVIDIA's simpleCUFFT sample: 50 complex floats, 11 taps, convolved by FFT. */
public final class SimpleConvolution {
  private static final int SAMPLES = 50;
  private static final int TAPS = 11;

  private SimpleConvolution() {}

  public static void main(String[] args) {
    Random random = new Random(1);
    float[] signal = randomComplex(random, SAMPLES);
    float[] taps = randomComplex(random, TAPS);

    float[] result;
    try (Device dev = Device.open()) {
      DeviceArray kernel = dev.array(DType.COMPLEX64, TAPS).copyFrom(taps);
      result =
          dev.convolution(kernel, SAMPLES)
              .algorithm(Convolution.Algorithm.FFT)
              .convolveCopy(signal);
    }

    double worst = 0;
    for (int i = 0; i < SAMPLES; i++) {
      double re = 0;
      double im = 0;
      for (int j = 0; j < TAPS; j++) {
        int at = i + TAPS / 2 - j;
        if (at >= 0 && at < SAMPLES) {
          re += signal[2 * at] * taps[2 * j] - signal[2 * at + 1] * taps[2 * j + 1];
          im += signal[2 * at] * taps[2 * j + 1] + signal[2 * at + 1] * taps[2 * j];
        }
      }
      worst = Math.max(worst, Math.hypot(result[2 * i] - re, result[2 * i + 1] - im));
    }
    if (!(worst < 1e-5)) {
      throw new IllegalStateException("the convolution is off by " + worst);
    }
    System.out.printf(Locale.ROOT, "Agrees with the direct sum to %.1e%n", worst);
  }

  private static float[] randomComplex(Random random, int count) {
    float[] values = new float[2 * count];
    for (int i = 0; i < values.length; i++) {
      values[i] = random.nextFloat();
    }
    return values;
  }
}
