package io.github.cufft4j.fft;

import static io.github.cufft4j.Numbers.assertClose;
import static io.github.cufft4j.Numbers.assertRefused;
import static io.github.cufft4j.Numbers.doubles;
import static io.github.cufft4j.Numbers.download;
import static io.github.cufft4j.Numbers.floats;
import static io.github.cufft4j.Numbers.oneTo;
import static io.github.cufft4j.Numbers.random;
import static io.github.cufft4j.Numbers.upload;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Norm;
import io.github.cufft4j.Numbers;
import io.github.cufft4j.OnEveryBackend;
import io.github.cufft4j.TrigTransform;
import io.github.cufft4j.examples.Poisson;
import java.util.Arrays;

class TrigTransformTest {
  private static final double[] SAMPLES = {1, 2, 4, 7, 3};

  // SciPy's, by type.
  private static final double[][] COSINES = {
    {30, -9.071067812, -4, 5.071067812, -6},
    {34, -9.682078588, -7.090169944, 7.159424154, -4.090169944},
    {21.359457519, -17.28988814, -1, 4.637412298, -2.706981676},
    {18.490730814, -19.800683108, 7.071067812, -0.541874748, -2.394200114}
  };
  private static final double[][] SINES = {
    {27.588457268, -12.124355653, 0, 5.196152423, -3.588457268},
    {25.034441854, -11.861706172, 4.034441854, 2.073626458, -2},
    {25.756102181, -3.334597523, -3, 5.514937411, -5.575762294},
    {26.185906561, 2.979466956, -7.071067812, 6.603114709, -1.349055372}
  };

  @OnEveryBackend
  void everyTypeGivesSciPysAnswer(Device dev) {
    for (int type = 1; type <= 4; type++) {
      assertArrayEquals(COSINES[type - 1], dev.dct(5).type(type).forwardCopy(SAMPLES), 1e-9);
      assertArrayEquals(SINES[type - 1], dev.dst(5).type(type).forwardCopy(SAMPLES), 1e-9);
    }
    assertArrayEquals(
        new double[] {7.914213562, -3.5, -0.828427125, 1.5, -1.085786438},
        dev.dct(5).type(1).norm(Norm.ORTHO).forwardCopy(SAMPLES),
        1e-9);
    assertArrayEquals(
        new double[] {7.602631123, -3.061742082, -2.242108602, 2.264008706, -1.293425304},
        dev.dct(5).norm(Norm.ORTHO).forwardCopy(SAMPLES),
        1e-9);
  }

  @OnEveryBackend
  void largeTransformsComeBackAsAccuratelyAsAnFft(Device dev) {
    for (long[] shape : new long[][] {{1 << 18}, {100_003}, {384, 511}, {48, 65, 64}}) {
      double[] x = random(Numbers.size(shape), 1);
      for (int kind = 0; kind < 8; kind++) {
        TrigTransform plan = (kind < 4 ? dev.dct(shape) : dev.dst(shape)).type(1 + kind % 4);
        assertClose(
            x, plan.inverseCopy(plan.forwardCopy(x)), Numbers.DOUBLE_ERROR, plan.toString());
        assertClose(
            x,
            doubles(plan.inverseCopy(plan.forwardCopy(floats(x)))),
            Numbers.FLOAT_ERROR,
            plan.toString());
      }
    }
  }

  /** A round trip would hide a wrong phase. */
  @OnEveryBackend
  void impulseInLongRowsAndColumnsGivesItsWave(Device dev) {
    for (int[] shape : new int[][] {{40_005, 1}, {1 << 16, 1}, {20_250, 3}, {2_187, 35}}) {
      int n = shape[0];
      int width = shape[1];
      double[] impulses = new double[n * width];
      Arrays.setAll(impulses, i -> i / width == n - 2 - i % width ? 1 : 0);
      for (int type = 2; type <= 4; type++) {
        double[] waves = new double[n * width];
        for (int i = 0; i < waves.length; i++) {
          long frequency = 2L * (i / width) + (type == 2 ? 0 : 1);
          long place = 2L * (n - 2 - i % width) + (type == 3 ? 0 : 1);
          waves[i] = -2 * Math.cos(Math.PI * (frequency * place % (8L * n) - 4L * n) / (4.0 * n));
        }
        TrigTransform plan = dev.dct(n, width).axes(0).type(type);
        assertClose(waves, plan.forwardCopy(impulses), Numbers.DOUBLE_ERROR, plan.toString());
        assertClose(
            waves,
            doubles(plan.forwardCopy(floats(impulses))),
            Numbers.FLOAT_ERROR,
            plan.toString());
      }
    }
  }

  @OnEveryBackend
  void bothPoissonSolversUndoTheDifferences(Device dev) {
    int n = 47;
    double[] exact = random((long) n * n, 1);
    double[] sources = new double[n * n];
    Arrays.setAll(
        sources,
        i ->
            (n + 1)
                * (n + 1)
                * (4 * exact[i]
                    - (i < n ? 0 : exact[i - n])
                    - (i >= n * n - n ? 0 : exact[i + n])
                    - (i % n == 0 ? 0 : exact[i - 1])
                    - (i % n == n - 1 ? 0 : exact[i + 1])));
    DeviceArray f = upload(dev, DType.FLOAT64, sources, n, n);
    DeviceArray u = dev.array(DType.FLOAT64, n, n);
    Poisson.bySines(f, u);
    assertClose(exact, download(u), 1e-13, "sines");
    long steps = Poisson.byGradients(f, u);
    assertClose(exact, download(u), 1e-10, "gradients");
    assertTrue(steps > n && steps < 6L * n, steps + " steps");
  }

  @OnEveryBackend
  void badInputNamesItsCauseAndWritesNothing(Device dev) {
    double[] x = oneTo(4);
    assertRefused(() -> dev.dct(4).type(0), "type", "1 to 4");
    assertRefused(() -> dev.dst(4).type(5), "type", "5");
    assertRefused(() -> dev.dct(4, 1).type(1).forward(x), "type 1", "at least 2", "axis 1");
    assertRefused(() -> dev.dct(2).forward(x), "needed 2", "given 4");
    assertRefused(() -> dev.dct(4).forward(dev.array(DType.COMPLEX128, 4)), "COMPLEX128");
    assertRefused(() -> dev.dst(4).filter(x, dev.array(DType.COMPLEX128, 4)), "multiplier");
    assertArrayEquals(oneTo(4), x);
  }

  @OnEveryBackend
  void axesOfLengthOneCostNoAccuracy(Device dev) {
    double[] x = Numbers.random(1322 * 2, 1);
    double[] plain = dev.dct(1322, 2).type(3).norm(Norm.NONE).inverseCopy(x);
    assertArrayEquals(
        Numbers.times(plain, 64),
        dev.dct(1, 1322, 2, 1, 1, 1, 1, 1).type(3).norm(Norm.NONE).inverseCopy(x));
    float[] y = Numbers.floats(Numbers.random(4 * 511, 2));
    assertArrayEquals(
        Numbers.times(Numbers.doubles(dev.dst(4, 511).forwardCopy(y)), 64),
        Numbers.doubles(dev.dst(1, 1, 1, 1, 4, 511, 1, 1).forwardCopy(y)));
  }
}
