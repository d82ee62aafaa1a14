package io.github.cufft4j.models;

import static io.github.cufft4j.Numbers.assertClose;
import static io.github.cufft4j.Numbers.download;
import static io.github.cufft4j.Numbers.oneTo;
import static io.github.cufft4j.Numbers.planes;
import static io.github.cufft4j.Numbers.random;
import static io.github.cufft4j.Numbers.times;
import static io.github.cufft4j.Numbers.upload;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.cufft4j.Backends;
import io.github.cufft4j.Boundary;
import io.github.cufft4j.Convolution;
import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.HostData;
import io.github.cufft4j.OnEveryBackend;
import io.github.cufft4j.examples.Deconvolution;
import io.github.cufft4j.examples.NasFt;
import io.github.cufft4j.examples.TaylorGreen;
import io.github.cufft4j.examples.Vorticity;
import io.github.cufft4j.examples.WindEnergy;
import java.util.Arrays;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The examples' models, against values from NumPy, NASA and plain Java. */
class ModelsTest {
  private static double meanSquare(double[] z) {
    return Arrays.stream(z).map(value -> value * value).sum() / z.length;
  }

  private static void assertVortex(Vorticity flow, double... expected) {
    double[] z = flow.vorticity();
    double[] actual = {
      meanSquare(z),
      Arrays.stream(z).max().orElseThrow(),
      z[128 * 256 + 160],
      z[150 * 256 + 140],
      z[150 * 256 + 116]
    };
    assertArrayEquals(expected, actual, 1e-6);
  }

  @OnEveryBackend
  void vortex(Device dev) {
    Backends.skipIfStaged(dev);
    Vorticity flow = Vorticity.vortex(dev, 256);
    assertVortex(flow, 64.4927800278, 55.5547279783, -16.9315291766, 24.1159346387, 24.1159346387);
    flow.advance(16);
    assertVortex(flow, 64.3946657283, 55.5550502044, -16.8391445806, 20.0717352230, 28.0917053345);
    flow.advance(512 - 16);
    assertVortex(flow, 63.8610023746, 55.5477989375, -5.3828914030, 3.8901362234, -1.8596332072);
  }

  /** One step from rest gives z = dt G, and G^2 averages 1. About 40 modes carry each G. */
  @OnEveryBackend
  void forcingHasUnitVariance(Device dev) {
    double sum = 0;
    for (int i = 0; i < 40; i++) {
      Vorticity flow = Vorticity.forced(dev, 32);
      flow.advance(1);
      sum += meanSquare(flow.vorticity()) / Math.pow(1.28 / 32, 2);
    }
    assertEquals(1, sum / 40, 0.1);
  }

  private static void assertChecksums(double[][] checksums, double... expected) {
    assertClose(Arrays.copyOf(expected, 2), checksums[0], 1e-12, "first");
    assertClose(Arrays.copyOfRange(expected, 2, 4), checksums[checksums.length - 1], 1e-12, "last");
  }

  @OnEveryBackend
  void nasClassS(Device dev) {
    assertChecksums(
        NasFt.checksums(dev, 64, 64, 64, 6),
        554.6087004964,
        484.5363331978,
        554.2683411902,
        493.2597244941);
  }

  @Test
  @Tag("gpu")
  void nasClassB() {
    try (Device dev = Backends.gpu()) {
      assertChecksums(
          NasFt.checksums(dev, 512, 256, 256, 20),
          517.7643571579,
          507.7803458597,
          512.4146770029,
          511.5744692211);
    }
  }

  /** A periodic 6 x 6 x 6 volume and a 2 x 2 x 2 kernel, whose origin is its first tap. */
  private static double[] blur(double[] taps, double[] in, int sign) {
    double[] out = new double[216];
    for (int i = 0; i < 216; i++) {
      for (int j = 0; j < 8; j++) {
        out[i] +=
            taps[j]
                * in[
                    (i / 36 + 6 - sign * (j / 4)) % 6 * 36
                        + (i / 6 + 6 - sign * (j / 2 % 2)) % 6 * 6
                        + (i + 6 - sign * (j % 2)) % 6];
      }
    }
    return out;
  }

  @OnEveryBackend
  void richardsonLucy(Device dev) {
    double[] taps = times(oneTo(8), 1.0 / 36);
    double[] observed = Arrays.stream(random(216, 1)).map(x -> x + 1.5).toArray();
    double[] estimate = observed.clone();
    for (int iteration = 0; iteration < 10; iteration++) {
      double[] ratio = blur(taps, estimate, 1);
      Arrays.setAll(ratio, i -> observed[i] / ratio[i]);
      double[] correction = blur(taps, ratio, -1);
      Arrays.setAll(estimate, i -> estimate[i] * correction[i]);
    }
    Convolution blur = dev.convolution(planes(taps, 2, 2), 6, 6, 6).boundary(Boundary.WRAP);
    assertClose(
        estimate,
        download(Deconvolution.restore(blur, upload(dev, DType.FLOAT32, observed, 6, 6, 6), 10)),
        1e-5,
        "estimate");
  }

  /** The values are those of spectralDNS's regression test. */
  @OnEveryBackend
  void taylorGreen(Device dev) {
    TaylorGreen flow = new TaylorGreen(dev, 32, 0.000625);
    // At the start all energy is at |k| = sqrt(3).
    assertEquals(0.125, flow.measure().spectrum().getDouble(2), 1e-15);
    assertEquals(10, flow.advanceTo(0.1));
    TaylorGreen.Measures end = flow.measure();
    assertEquals(0.124953117517, end.energy(), 1e-9);
    assertEquals(0.375249930801, end.enstrophy(), 1e-9);
    assertEquals(end.energy(), Arrays.stream(end.spectrum().toDoubleArray()).sum(), 1e-15);
  }

  /** The vortex's value is that of the same step in plain calls, and the other spectralDNS's. */
  @OnEveryBackend
  void flowsOnOddGrids(Device dev) {
    Vorticity plane = Vorticity.vortex(dev, 15);
    plane.advance(8);
    assertEquals(46.008104882775, meanSquare(plane.vorticity()), 1e-9);
    TaylorGreen cube = new TaylorGreen(dev, 15, 0.000625);
    cube.advanceTo(0.1);
    assertEquals(0.375249930801, cube.measure().enstrophy(), 1e-9);
  }

  /** The values are SciPy's, from tests/tools/numpy_answers.py. */
  @OnEveryBackend
  void windEnergy(Device dev) {
    DeviceArray factors = dev.arrayOf(HostData.of(new double[] {0.9, 1, 1.2}));
    assertArrayEquals(
        new double[] {12057.050930217561, 13891.383166723543, 16712.354552824097},
        WindEnergy.yearlyEnergy(factors, 80).toDoubleArray(),
        1e-8);
  }
}
