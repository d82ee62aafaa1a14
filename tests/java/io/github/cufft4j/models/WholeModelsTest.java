package io.github.cufft4j.models;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.cufft4j.Backends;
import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Numbers;
import io.github.cufft4j.OnEveryBackend;
import io.github.cufft4j.examples.CgSense;
import io.github.cufft4j.examples.Homogenisation;
import io.github.cufft4j.examples.Micromagnetics;
import io.github.cufft4j.examples.Piv;
import io.github.cufft4j.examples.RayleighBenard;
import io.github.cufft4j.examples.Supercontinuum;
import io.github.cufft4j.examples.TopModes;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;

/** The models that are timed beside JAX, at small sizes, against published answers. */
class WholeModelsTest {
  /** mumax3's relaxed state, and the time at which muMAG's entrants cross zero. */
  @OnEveryBackend
  void standardProblem4(Device dev) {
    Backends.skipIfStaged(dev);
    Micromagnetics film = new Micromagnetics(dev, 32, 128);
    film.relax();
    assertEquals(0.96697, film.mean.getDouble(0), 5e-4);
    assertEquals(0.12527, film.mean.getDouble(1), 1e-3);
    film.recordStep().runUntil(film.done, 100_000);
    assertEquals(0.139, film.time.getDouble(), 2e-3);
  }

  private static double[] solvedStress(Homogenisation composite) {
    composite.recordStep().runUntil(composite.done, 500);
    return composite.meanStress();
  }

  /** Hill (1963): with one shear modulus, the bulk modulus is known for any microstructure. */
  @OnEveryBackend
  void hillsBulkModulus(Device dev) {
    var ball = new Homogenisation(dev, 21, Homogenisation.BALL, 50, 1, 1, 1, 1, 0, 0, 0);
    double part = Arrays.stream(ball.phase.toDoubleArray()).average().orElseThrow();
    double hill = 1 / (part / (50 + 4 / 3.) + (1 - part) / (1 + 4 / 3.)) - 4 / 3.;
    assertEquals(hill, Arrays.stream(solvedStress(ball), 0, 3).sum() / 9, 1e-8 * hill);
  }

  /** A laminate has the harmonic mean, and square fibres Obnosov's sqrt((1 + 3g) / (3 + g)). */
  @OnEveryBackend
  void shearModuli(Device dev) {
    var laminate = new Homogenisation(dev, 21, "index(0) < 7", 50, 20, 0, 0, 0, 0, 0, 1);
    assertEquals(1 / (1 / 60. + 2 / 3.), solvedStress(laminate)[5] / 2, 1e-8);
    String square = "index(0) < 10 + index(1) % 2 && index(1) < 10 + index(0) % 2";
    var fibres = new Homogenisation(dev, 21, square, 50, 10, 0, 0, 0, 0, 1, 0);
    assertEquals(1, solvedStress(fibres)[4] / 2 / Math.sqrt(31 / 13.), 0.01);
  }

  @OnEveryBackend
  void secondOrderSolitonPeaksAtFourTimesItsPower(Device dev) {
    double length = Math.pow(Supercontinuum.PULSE_WIDTH, 2) / -Supercontinuum.BETA_2;
    double power = 4 / (Supercontinuum.GAMMA * length);
    var pulse = new Supercontinuum(dev, 512, 1, Math.PI / 4 * length / 400, power, false);
    pulse.recordStep().run(400);
    double[] spectrum = Numbers.download(pulse.state());
    double centre =
        Math.hypot(
                Arrays.stream(Numbers.part(spectrum, 0)).sum(),
                Arrays.stream(Numbers.part(spectrum, 1)).sum())
            / 512;
    assertEquals(4, centre * centre / power, 1e-4);
  }

  /** The sum of the spectrum's squares, each divided by a power of its frequency. */
  private static double moment(Supercontinuum pulse, int power) {
    double[] spectrum = Numbers.download(pulse.state());
    double[] w = pulse.frequencies.toDoubleArray();
    return IntStream.range(0, spectrum.length)
        .mapToDouble(
            i -> spectrum[i] * spectrum[i] / Math.pow(Supercontinuum.CARRIER + w[i / 2], power))
        .sum();
  }

  @OnEveryBackend
  void ramanScatteringTakesEnergyAndKeepsPhotons(Device dev) {
    var pulse = new Supercontinuum(dev, 2048, 3.125, 1e-5, 1e4, true);
    double energy = moment(pulse, 0);
    double photons = moment(pulse, 1);
    pulse.recordStep().run(1500);
    assertEquals(1, moment(pulse, 1) / photons, 1e-5);
    assertTrue(moment(pulse, 0) < 0.995 * energy);
  }

  /** Clever and Busse (1974). */
  @OnEveryBackend
  void nusseltNumberOfRolls(Device dev) {
    Backends.skipIfStaged(dev);
    RayleighBenard layer = new RayleighBenard(dev, 48, 32, 1e4, 0.01);
    layer.recordStep().run(6000);
    assertEquals(2.661, layer.nusselt(), 0.0266);
  }

  @OnEveryBackend
  void scanGivesBackItsPhantom(Device dev) {
    CgSense scan = new CgSense(dev, 8, 24, 24);
    scan.recordStep().runUntil(scan.done, 100);
    Numbers.assertClose(
        Numbers.download(scan.truth), Numbers.download(scan.state()), 5e-3, "image");
  }

  /** The same Gaussian particles in each frame, moved down and across. */
  private static float[] frame(int n, double down, double across) {
    float[] pixels = new float[n * n];
    Random random = new Random(7);
    for (int particle = 0; particle < n * n / 25; particle++) {
      double cy = random.nextDouble() * n + down;
      double cx = random.nextDouble() * n + across;
      for (int y = (int) cy - 3; y <= cy + 3; y++) {
        for (int x = (int) cx - 3; x <= cx + 3; x++) {
          pixels[Math.floorMod(y, n) * n + Math.floorMod(x, n)] +=
              (float) (120 * Math.exp(-((y - cy) * (y - cy) + (x - cx) * (x - cx)) / 1.2));
        }
      }
    }
    return pixels;
  }

  @OnEveryBackend
  void particlesShowTheirMove(Device dev) {
    DeviceArray frames = dev.array(DType.FLOAT32, 2, 256, 256);
    frames.slice(0).copyFrom(frame(256, 0, 0));
    frames.slice(1).copyFrom(frame(256, 2.3, -1.6));
    Piv piv = new Piv(frames);
    piv.recordStep().run();
    double[][] vectors = Numbers.rows(Numbers.download(piv.state()), 3);
    double meanSquare =
        IntStream.range(0, vectors[0].length)
            .mapToDouble(i -> Math.pow(vectors[0][i] - 2.3, 2) + Math.pow(vectors[1][i] + 1.6, 2))
            .average()
            .orElseThrow();
    assertEquals(0, Math.sqrt(meanSquare), 0.1);
    assertTrue(Arrays.stream(vectors[2]).allMatch(ratio -> ratio > 1));
  }

  @OnEveryBackend
  void singularVectorsAreCosines(Device dev) {
    TopModes modes =
        new TopModes(Numbers.upload(dev, DType.FLOAT32, Numbers.random(8 * 200, 1), 8, 200), 300);
    modes.recordStep().run(60);
    double[][] vectors = Numbers.rows(Numbers.download(modes.state()), 8);
    for (int j = 0; j < 8; j++) {
      double dot = 0;
      for (int i = 0; i < 200; i++) {
        dot +=
            vectors[j][i]
                * Math.sqrt((j == 0 ? 1 : 2) / 200.0)
                * Math.cos(Math.PI * j * (i + 0.5) / 200);
      }
      assertEquals(1, Math.abs(dot), 1e-4);
      assertEquals(1, Math.sqrt(modes.powers.getDouble(j)) / Math.pow(TopModes.DECAY, j), 1e-4);
    }
  }
}
