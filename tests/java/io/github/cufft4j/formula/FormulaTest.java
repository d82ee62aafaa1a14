package io.github.cufft4j.formula;

import static io.github.cufft4j.Numbers.assertClose;
import static io.github.cufft4j.Numbers.assertMessage;
import static io.github.cufft4j.Numbers.assertRefused;
import static io.github.cufft4j.Numbers.download;
import static io.github.cufft4j.Numbers.filled;
import static io.github.cufft4j.Numbers.oneTo;
import static io.github.cufft4j.Numbers.part;
import static io.github.cufft4j.Numbers.random;
import static io.github.cufft4j.Numbers.rows;
import static io.github.cufft4j.Numbers.upload;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.cufft4j.Boundary;
import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Formula;
import io.github.cufft4j.Numbers;
import io.github.cufft4j.OnEveryBackend;
import io.github.cufft4j.Threads;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FormulaTest {
  @OnEveryBackend
  void statementsSeeEarlierOnes(Device dev) {
    DeviceArray x = upload(dev, DType.FLOAT64, oneTo(3), 3);
    DeviceArray y = dev.array(DType.FLOAT32, 3);
    dev.formula(
            """
        let half = 1/2  // no integers
        y = x * half +
            0.1; x = y
        alias *= 2
        """)
        .bind("x", x)
        .bind("y", y)
        .bind("alias", x.reshape(3))
        .run();
    assertArrayEquals(new double[] {2 * 0.6f, 2 * 1.1f, 2 * 1.6f}, x.toDoubleArray());
  }

  /** The values are Python's cmath's, at z = -3 + 4i and w = 0.5 - 2i. */
  @OnEveryBackend
  void complexArithmetic(Device dev) {
    List<String> terms =
        List.of(
            "z * w",
            "z / w",
            "1e300 * z / (1e300 * w)",
            "conj(z) + I * re(w)",
            "sqrt(z)",
            "sqrt(w - w)",
            "exp(w)",
            "log(z)",
            "pow(z, 3)",
            "pow(z, w)",
            "sin(w)",
            "cos(w)",
            "sinh(w)",
            "cosh(w)",
            "complex(abs(z), abs2(w))",
            "complex(arg(z), im(w))",
            "z == w ? z : -w");
    double[] expected = {
      6.5,
      8.0,
      -2.235294117647059,
      -0.9411764705882353,
      -2.235294117647059,
      -0.9411764705882353,
      -3.0,
      -3.5,
      1.0,
      2.0,
      0.0,
      0.0,
      -0.6861101411498431,
      -1.4991780090003948,
      1.6094379124341003,
      2.214297435588181,
      117.0,
      44.0,
      -96.50525797153179,
      -160.65585518215642,
      1.8036926955321817,
      -3.1828694483371494,
      3.3016373329140944,
      1.7388095044743164,
      -0.21685216292078974,
      -1.0253473885839877,
      -0.4692579782290534,
      -0.473830620416407,
      5.0,
      4.25,
      2.214297435588181,
      -2.0,
      -0.5,
      2.0
    };
    DeviceArray out = dev.array(DType.COMPLEX128, terms.size(), 2);
    Formula formula =
        dev.formula(
            String.join(
                "\n",
                IntStream.range(0, terms.size())
                    .mapToObj(i -> "out" + i + " = " + terms.get(i))
                    .toList()));
    IntStream.range(0, terms.size()).forEach(i -> formula.bind("out" + i, out.slice(i)));
    formula
        .bind("z", upload(dev, DType.COMPLEX128, new double[] {-3, 4, -3, 4}, 2))
        .bind("w", upload(dev, DType.COMPLEX64, new double[] {0.5, -2}))
        .run();
    for (int i = 0; i < terms.size(); i++) {
      assertClose(
          Arrays.copyOfRange(expected, 2 * i, 2 * i + 2),
          out.slice(i).slice(1).toDoubleArray(),
          1e-14,
          terms.get(i));
    }
  }

  @OnEveryBackend
  void scalarsDoNotRaiseThePrecision(Device dev) {
    DeviceArray x = upload(dev, DType.FLOAT32, filled(2, 1), 2);
    DeviceArray total = dev.array(DType.FLOAT64);
    dev.formula("x = (x + tiny + small) - 1; total = sum(x + 1) + tiny")
        .bind("x", x)
        .bind("tiny", 1e-9)
        .bind("total", total)
        .bind("small", upload(dev, DType.FLOAT64, new double[] {1e-9}, 1))
        .run();
    assertArrayEquals(new float[2], x.toFloatArray());
    assertArrayEquals(new double[] {2 + 1e-9}, total.toDoubleArray());
  }

  @OnEveryBackend
  void rebindingDoesNotCompile(Device dev) {
    Formula fill = dev.formula("x = a * index(0)");
    for (int n = 2; n < 6; n++) {
      DeviceArray x = dev.array(DType.FLOAT64, n);
      fill.bind("x", x).bind("a", n).run();
      assertEquals(n * (n - 1), x.toDoubleArray()[n - 1]);
    }
    assertEquals(1, dev.planCache().plansMade());
  }

  @OnEveryBackend
  void neighboursFollowTheBoundary(Device dev) {
    DeviceArray u = upload(dev, DType.FLOAT64, oneTo(20), 4, 5);
    DeviceArray v = dev.array(DType.FLOAT64, 4, 5);
    Formula shift = dev.formula("v = u[-1, +2]").bind("u", u).bind("v", v);
    for (Boundary boundary : Boundary.values()) {
      shift.boundary(boundary).run();
      DeviceArray padded = u.padInto(dev.array(DType.FLOAT64, 5, 7), boundary, 1, 0);
      assertArrayEquals(
          padded.cropInto(dev.array(DType.FLOAT64, 4, 5), 0, 2).toDoubleArray(), v.toDoubleArray());
    }
  }

  private static double[] reduce(Device dev, DeviceArray x, String axis, long... shape) {
    DeviceArray results = dev.array(DType.FLOAT64, 5, Numbers.size(shape));
    Formula formula =
        dev.formula(
            "r0 = sum(x#); r1 = minOf(x#); r2 = maxOf(x#); r3 = argmin(x#); r4 = argmax(x#)"
                .replace("#", axis));
    IntStream.range(0, 5).forEach(i -> formula.bind("r" + i, results.slice(i).reshape(shape)));
    formula.bind("x", x).run();
    return results.toDoubleArray();
  }

  @OnEveryBackend
  void reductionsPropagateNanAndTakeTheFirstTie(Device dev) {
    for (int n : new int[] {9, 5003, 3_000_001}) {
      double[] x = filled(n, 1);
      x[n / 3] = x[n - 1] = 4;
      x[n / 2] = x[n - 2] = -1;
      assertArrayEquals(
          new double[] {n + 2, -1, 4, Math.floorDiv(n, 2), Math.floorDiv(n, 3)},
          reduce(dev, upload(dev, DType.FLOAT32, x, n), ""));
      x[n - 3] = x[n - 1] = Double.NaN;
      assertArrayEquals(
          new double[] {Double.NaN, Double.NaN, Double.NaN, n - 3, n - 3},
          reduce(dev, upload(dev, DType.FLOAT32, x, n), ""));
    }
  }

  @OnEveryBackend
  void reductionsAlongAnAxis(Device dev) {
    for (int[] s :
        new int[][] {{3, 4, 5}, {1000, 3, 1}, {2, 9001, 1}, {2, 5000, 3}, {1, 200, 700}}) {
      double[] x = random((long) s[0] * s[1] * s[2], 1);
      int outputs = s[0] * s[2];
      double[] expected = new double[5 * outputs];
      for (int o = 0; o < outputs; o++) {
        int first = o / s[2] * s[1] * s[2] + o % s[2];
        List<Double> line = IntStream.range(0, s[1]).mapToObj(j -> x[first + j * s[2]]).toList();
        var summary = line.stream().mapToDouble(v -> v).summaryStatistics();
        double[] results = {
          summary.getSum(),
          summary.getMin(),
          summary.getMax(),
          line.indexOf(summary.getMin()),
          line.indexOf(summary.getMax())
        };
        for (int r = 0; r < 5; r++) {
          expected[r * outputs + o] = results[r];
        }
      }
      assertArrayEquals(
          expected,
          reduce(dev, upload(dev, DType.FLOAT64, x, s[0], s[1], s[2]), ", -2", s[0], s[2]),
          1e-12);
    }
  }

  @OnEveryBackend
  void sumsAreInDoubleAndRepeat(Device dev) {
    double[] values = random(2_000_000, 1);
    DeviceArray z = upload(dev, DType.COMPLEX64, values, 1000, 1000);
    DeviceArray s = dev.array(DType.COMPLEX128, 1);
    Formula mean = dev.formula("s = sum(z) / sum(1)").bind("s", s).bind("z", z);
    mean.run();
    double[] first = s.toDoubleArray();
    assertArrayEquals(
        new double[] {
          Arrays.stream(part(values, 0)).sum() / 1e6, Arrays.stream(part(values, 1)).sum() / 1e6
        },
        first,
        1e-16);
    mean.run();
    assertArrayEquals(first, s.toDoubleArray());
    dev.formula("z -= s; s += sum(z)").bind("s", s).bind("z", z).run();
    assertArrayEquals(first, s.toDoubleArray(), 0.05);
  }

  private static double[][] draws(Device dev, DType dtype) {
    DeviceArray both = dev.array(dtype, 4, 100_000);
    Formula draw = dev.formula("u = rand(); g = randn()").seed(7);
    draw.bind("u", both.slice(0)).bind("g", both.slice(1)).run();
    draw.bind("u", both.slice(2)).bind("g", both.slice(3)).run();
    return rows(download(both), 4);
  }

  private static double meanProduct(double[] a, double[] b) {
    return IntStream.range(0, a.length).mapToDouble(i -> a[i] * b[i]).sum() / a.length;
  }

  @OnEveryBackend
  void randomNumbersAreFreshAndTheSameEverywhere(Device dev) {
    double[][] drawn = draws(dev, DType.FLOAT64);
    // SplitMix64, which is also Java's: the streams of run 0 and site 0 are its first outputs.
    long stream = new SplittableRandom(new SplittableRandom(7).nextLong()).nextLong();
    assertArrayEquals(new SplittableRandom(stream).doubles(100_000).toArray(), drawn[0]);
    assertEquals(0.25, meanProduct(drawn[0], drawn[2]), 0.004);
    assertEquals(1, meanProduct(drawn[1], drawn[1]), 0.02);
    assertEquals(0, meanProduct(drawn[1], drawn[3]), 0.015);
    assertEquals(0, meanProduct(drawn[0], drawn[1]), 0.008);
    assertArrayEquals(drawn[2], draws(dev, DType.FLOAT32)[2], 0x1p-24);
    try (Device cpu = Device.openCpu()) {
      assertArrayEquals(draws(cpu, DType.FLOAT64)[3], drawn[3], 1e-14);
    }
  }

  @Test
  void syntaxMistakesGiveLineColumnAndCause() {
    try (Device dev = Device.openCpu()) {
      assertRefused(
          () -> dev.formula("x = 1\ny = (2 +* 3)"),
          "line 2, column 9",
          "expected a value, found '*'");
      assertRefused(() -> dev.formula("x = sin(1"), "line 1, column 10", "')'");
      assertRefused(() -> dev.formula("x = y ^ 2"), "column 7", "pow");
      assertRefused(() -> dev.formula("x = 2y"), "column 5", "number");
      assertRefused(dev.formula("x = foo(1)")::run, "no function 'foo'");
      assertRefused(() -> dev.formula("x = y[0.5]"), "whole number");
      assertRefused(() -> dev.formula("x = 1 \"); asm(\"trap;"), "unexpected character");
      assertRefused(() -> dev.formula("x = \0π"), "ASCII");
      assertRefused(() -> dev.formula("PI = 3"), "reserved");
      assertRefused(() -> dev.formula("let a = 1"), "assigns to no array");
      assertRefused(() -> dev.formula("x = " + "(".repeat(5000)), "nest at most 64");
      assertRefused(() -> dev.formula("x = " + "-".repeat(5000) + "1"), "nest at most 64");
      assertRefused(() -> dev.formula(" ".repeat(20_000)), "at most 16384");
      assertRefused(() -> dev.formula("x = 1").bind("y", 2), "name", "'y'");
    }
  }

  @OnEveryBackend
  void bindingMistakesStopEverything(Device dev) {
    DeviceArray x = upload(dev, DType.FLOAT64, oneTo(6), 2, 3);
    DeviceArray two = dev.array(DType.FLOAT64, 2);
    DeviceArray one = dev.array(DType.FLOAT64);
    assertRefused(
        dev.formula("x = 0\nx = y").bind("x", x)::run, "line 2, column 5", "'y' is not bound");
    assertRefused(
        dev.formula("x = y").bind("x", x).bind("y", two)::run, "column 5", "[2]", "[2, 3]");
    assertRefused(dev.formula("x = 0; y = 0").bind("x", x).bind("y", 1)::run, "needs an array");
    assertRefused(dev.formula("x = I * x").bind("x", x)::run, "complex value", "FLOAT64");
    assertRefused(dev.formula("x = I < 1").bind("x", x)::run, "column 7", "'<' needs a real");
    assertRefused(dev.formula("x = y[1, 1]").bind("x", x).bind("y", one)::run, "offsets");
    assertRefused(dev.formula("x = index(2)").bind("x", x)::run, "axis 2");
    assertRefused(dev.formula("s = sum(x, 0)").bind("x", x).bind("s", two)::run, "[1, 3]", "[2]");
    assertRefused(
        dev.formula("s = sum(x) + x").bind("x", x).bind("s", one)::run, "column 14", "[2, 3]");
    assertRefused(
        dev.formula("s = argmax(x)")
                .bind("x", dev.array(DType.FLOAT32, 1 << 25))
                .bind("s", dev.array(DType.FLOAT32))
            ::run,
        "2^24");
    assertArrayEquals(oneTo(6), x.toDoubleArray());
    Formula orphan = dev.formula("x = 1").bind("x", x);
    x.close();
    assertMessage(IllegalStateException.class, orphan::run, "x is closed");
  }

  /** A new thread has no CUDA context until something gives it one. */
  @OnEveryBackend
  void newThreadsCompileRunAndDropAFormula(Device dev) throws Exception {
    DeviceArray x = upload(dev, DType.FLOAT64, oneTo(3), 3);
    Formula triple = dev.formula("x *= 3").bind("x", x);
    Threads.run(1, thread -> triple.run());
    Threads.run(1, thread -> triple.run());
    Threads.run(1, thread -> dev.planCache().setLimits(0, 0));
    assertArrayEquals(new double[] {9, 18, 27}, x.toDoubleArray(), 0);
  }
}
