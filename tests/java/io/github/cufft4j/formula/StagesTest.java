package io.github.cufft4j.formula;

import static io.github.cufft4j.Numbers.assertClose;
import static io.github.cufft4j.Numbers.download;
import static io.github.cufft4j.Numbers.filled;
import static io.github.cufft4j.Numbers.oneTo;
import static io.github.cufft4j.Numbers.random;
import static io.github.cufft4j.Numbers.upload;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.cufft4j.Axis;
import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Formula;
import io.github.cufft4j.Interpolation;
import io.github.cufft4j.OnEveryBackend;
import io.github.cufft4j.RandomPosition;
import io.github.cufft4j.Scope;
import io.github.cufft4j.examples.Vorticity;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The rules of formulas on whole arrays that random statements do not reach. */
class StagesTest {
  /** Runs it on x = [[1, 2, 3], [4, 5, 6]], with views and zeros beside it, and gives one array. */
  private static double[] after(Device dev, String text, String result) {
    DeviceArray x = upload(dev, DType.FLOAT64, oneTo(6), 2, 3);
    Scope s = dev.scope().bind("x", x).bind("row", x.slice(1)).bind("n", 3);
    s.bind("head", x.reshape(-1).slice(0, 5)).bind("tail", x.reshape(-1).slice(1, 6));
    s.array("one", DType.FLOAT64);
    s.array("two", DType.FLOAT64, 2);
    s.array("three", DType.FLOAT64, 3);
    s.formula(text).run();
    return download(s.get(result));
  }

  private static void assertGives(Device dev, String text, String result, double... expected) {
    assertArrayEquals(expected, after(dev, text, result), 1e-14, text);
  }

  @OnEveryBackend
  void statementsRunAsNumPyWouldRunThem(Device dev) {
    assertGives(dev, "x -= mean(x, 1)", "x", -1, 0, 1, -1, 0, 1);
    assertGives(dev, "x = x[0, 1]", "x", 2, 3, 1, 5, 6, 4);
    assertGives(dev, "x += row", "x", 5, 7, 9, 8, 10, 12);
    assertGives(dev, "tail += head", "x", 1, 3, 5, 7, 9, 11);
    assertGives(dev, "x = x.at(1 - index(0), 0)", "x", 4, 4, 4, 1, 1, 1);
    assertGives(dev, "x.at(0, 0) += x", "x", 22, 2, 3, 4, 5, 6);
    assertGives(dev, "let old = x; x = 0; two = sum(old, 1); three = maxOf(old, 0)", "two", 6, 15);
    assertGives(dev, "one = sum(x - maxOf(x)); two = one + index(0)", "two", -15, -14);
    assertGives(
        dev,
        "three = sum(x, 0); two = sum(x / three, 1)",
        "two",
        1 / 5. + 2 / 7. + 3 / 9.,
        4 / 5. + 5 / 7. + 6 / 9.);
    assertGives(dev, "two.at(1) += sum(x)", "two", 0, 21);
    assertGives(dev, "x = 0; one = sum(two + 1)", "one", 2);
  }

  /** With two distinct eigenvalues it is exact after two steps. */
  @OnEveryBackend
  void conjugateGradientsKeepTheirHistory(Device dev) {
    Scope s = dev.scope().bind("goal", 1e-20);
    List.of("u", "r", "p", "history").forEach(name -> s.array(name, DType.FLOAT64, 4));
    List.of("rr", "it", "done").forEach(name -> s.array(name, DType.FLOAT64));
    s.formula("r = 1; p = r; rr = sum(r * r)").run();
    Formula step =
        s.formula(
            """
            let ap = (index(0) < 2 ? 1 : 3) * p; let alpha = rr / sum(p * ap)
            u += alpha * p; r -= alpha * ap
            let next = sum(r * r)
            p = r + next / rr * p; rr = next; done = rr < goal; history.at(it) += rr; it += 1""");
    assertEquals(2, dev.record(step::run).runUntil(s.get("done"), 9));
    assertArrayEquals(new double[] {1, 1, 1 / 3., 1 / 3.}, download(s.get("u")), 1e-15);
    assertArrayEquals(new double[] {1, 0, 0, 0}, download(s.get("history")), 1e-15);
  }

  @OnEveryBackend
  void aLetOfIndicesTakesTheShapeOfItsPlace(Device dev) {
    assertGives(dev, "let i = index(-1) + size(-1); two = i; three = i", "three", 3, 4, 5);
    assertGives(dev, "let i = index(0) + x; three = sum(i, 0); x = i", "x", 1, 2, 3, 5, 6, 7);
    DeviceArray total = dev.array(DType.FLOAT64);
    dev.formula("s = sum(index(0) * index(2))").bind("s", total).over(8, 4, 4).run();
    assertEquals(28 * 4 * 6, total.getDouble());
  }

  @OnEveryBackend
  void aDrawHasOneValueInAllStages(Device dev) {
    Scope s = dev.scope();
    List.of("a", "b", "c").forEach(name -> s.array(name, DType.FLOAT64, 50));
    Formula formula =
        s.formula("let r = rand(); a = r; b = r + mean(a); c = rand() + 0 * mean(b)").seed(7);
    formula.run();
    SplittableRandom sites = new SplittableRandom(new SplittableRandom(7).nextLong());
    double[] first = new SplittableRandom(sites.nextLong()).doubles(50).toArray();
    double mean = Arrays.stream(first).average().orElseThrow();
    assertArrayEquals(first, download(s.get("a")));
    assertArrayEquals(
        Arrays.stream(first).map(r -> r + mean).toArray(), download(s.get("b")), 1e-15);
    assertArrayEquals(
        new SplittableRandom(sites.nextLong()).doubles(50).toArray(), download(s.get("c")));
    assertEquals(new RandomPosition(7, 1), formula.randomPosition());
    dev.record(formula::run).run(2);
    assertEquals(new RandomPosition(7, 3), formula.randomPosition());
    assertNotEquals(first[0], s.get("a").getDouble(0));
  }

  @OnEveryBackend
  void aRealInverseFindsItsLength(Device dev) {
    assertGives(dev, "let y = irfft(rfft(x)); one = sum(y * y)", "one", 91);
    Scope s = dev.scope();
    s.array("w", DType.COMPLEX128, 3).copyFrom(new double[] {20, 0, 0, 0, 0, 0});
    DeviceArray odd = s.array("odd", DType.FLOAT64, 5);
    DeviceArray largest = s.array("largest", DType.FLOAT64);
    s.formula("odd = irfft(w); largest = maxOf(irfft(w))").run();
    assertArrayEquals(filled(5, 4), download(odd), 1e-15);
    assertEquals(5, largest.getDouble(), 1e-15);
    s.formula("largest = maxOf(irfft(w))").over(5).run();
    assertEquals(4, largest.getDouble(), 1e-15);
  }

  @OnEveryBackend
  void lengthsFollowTheirScalars(Device dev) {
    Scope s = dev.scope().bind("x", upload(dev, DType.FLOAT64, oneTo(4), 4));
    DeviceArray mean = s.array("m", DType.FLOAT64);
    Formula formula = s.formula("m = mean(resize(x, n))");
    for (double[] pair : new double[][] {{2, 1.5}, {10, 1}, {2, 1.5}}) {
      formula.bind("n", pair[0]).run();
      assertEquals(pair[1], mean.getDouble());
    }
  }

  @OnEveryBackend
  void whatAUserBindsWinsOverANewFunction(Device dev) {
    assertGives(dev, "let dot = 2; let vec = dot * x; x = vec", "x", 2, 4, 6, 8, 10, 12);
    Scope s = dev.scope().bind("resize", 3);
    DeviceArray norm = s.array("norm", DType.FLOAT64);
    s.bind("fft", dev.interpolator(Interpolation.LINEAR, new double[] {0, 10}, Axis.of(0, 1)));
    s.formula("norm = fft(0.5) + resize").run();
    assertEquals(8, norm.getDouble());
    s.formula("norm = norm(vec(norm, 6))").run();
    assertEquals(10, norm.getDouble());
  }

  @OnEveryBackend
  void definitionsServeLaterFormulas(Device dev) {
    Scope s = dev.scope().bind("a", 3).define("let b = a + 1; let f(x, y) = x * b - y");
    DeviceArray y = s.array("y", DType.FLOAT64);
    Formula early = s.formula("y = f(2, 1)");
    s.define("let f(x, y) = 0").bind("a", 4);
    early.run();
    assertEquals(9, y.getDouble());
    s.formula("let b = 7; y = f(2, 1) + b").run();
    assertEquals(7, y.getDouble());
    assertSame(y, s.get("y"));
  }

  @OnEveryBackend
  void tensorsContractByRows(Device dev) {
    Scope s = dev.scope().bindTensorField("A", upload(dev, DType.FLOAT64, oneTo(6), 2, 3));
    DeviceArray square = s.tensorField("B", DType.FLOAT64, 2, 2);
    s.formula("B = dot(A, vec(vec(1, 0), vec(0, 1), vec(1, 1))); B.1.0 += norm(A.0)").run();
    assertArrayEquals(new double[] {4, 5, 10 + Math.sqrt(14), 11}, download(square), 1e-15);
  }

  @OnEveryBackend
  void smallFunctions(Device dev) {
    assertGives(dev, "x = floorMod(x - 4, 3 - 5 * index(0))", "x", 0, 1, 2, 0, -1, 0);
    assertGives(dev, "x = max(x, 2, 6 - x) + min(3, x, 5 - x)", "x", 6, 6, 5, 5, 5, 5);
    assertGives(dev, "one = hypot(2, n, 6)", "one", 7);
    assertGives(dev, "one = 1e20 * re(expm1(complex(1e-20, 1e-10)))", "one", 0.5);
    assertGives(
        dev,
        "three = re(expm1(2 + I)) + im(expm1(I * index(0)))",
        "three",
        IntStream.range(0, 3)
            .mapToDouble(i -> Math.exp(2) * Math.cos(1) - 1 + Math.sin(i))
            .toArray());
  }

  @OnEveryBackend
  void aZeroPivotSpoilsOnlyItsLine(Device dev) {
    for (int axis = 0; axis < 2; axis++) {
      for (int n : new int[] {5, 3000}) {
        Scope s = dev.scope().bind("axis", axis);
        DeviceArray x = s.array("x", DType.FLOAT64, axis == 0 ? n : 7, axis == 0 ? 7 : n);
        // All ones solve it.
        s.formula(
                """
            let row = axis ? index(1) : index(0); let line = axis ? index(0) : index(1); let last = size(%d) - 1
            x = tridiagonal(row ? 1 : NaN, line == 3 && row == 0 ? 0 : 4, row < last ? 1 : NaN, 4 + (row > 0) + (row < last), axis)"""
                    .formatted(axis))
            .run();
        double[] values = download(x);
        for (int i = 0; i < values.length; i++) {
          boolean isSpoilt = (axis == 0 ? i % 7 : i / n) == 3;
          assertTrue(isSpoilt || Math.abs(values[i] - 1) < 1e-15, "element " + i);
        }
        assertTrue(!Double.isFinite(values[axis == 0 ? 3 : 3 * n]));
      }
    }
  }

  @OnEveryBackend
  void aLongPoissonProblemIsSolvedToItsConditioning(Device dev) {
    int n = 100_000;
    DeviceArray x = dev.array(DType.FLOAT64, n);
    dev.formula("x = tridiagonal(-0.1, 0.2, -0.1, 0.2, 0)").bind("x", x).run();
    assertClose(
        IntStream.range(0, n).mapToDouble(i -> (i + 1.0) * (n - i)).toArray(),
        download(x),
        1e-7,
        "a parabola");
  }

  @OnEveryBackend
  void runningSumsOfFloatsDoNotDrift(Device dev) {
    DeviceArray x = dev.array(DType.FLOAT32, 1_000_000);
    dev.formula("x = cumsum(0.1, 0)").bind("x", x).run();
    assertEquals(1e5, x.getDouble(999_999), 0.01);
  }

  @OnEveryBackend
  void aSteadyLoopAllocatesNothing(Device dev) {
    Scope s = dev.scope().bind("u", upload(dev, DType.FLOAT64, random(1024, 1), 32, 32));
    Formula step = s.formula("u = cumsum(irfft(rfft(u[0, 1]) * rand()), 0); u /= sqrt(sum(u * u))");
    step.run();
    long allocations = dev.memoryPool().allocations();
    IntStream.range(0, 5).forEach(i -> step.run());
    assertEquals(allocations, dev.memoryPool().allocations());
  }

  /**
   * By hand the model takes 13 arrays, beside the transforms' scratch. Unshared, it would take over
   * 40.
   */
  @OnEveryBackend
  void deadTemporariesAreShared(Device dev) {
    int n = 256;
    Vorticity flow = Vorticity.vortex(dev, n);
    double arrays = dev.memoryPool().usedBytes() / (16.0 * n * (n / 2 + 1));
    flow.advance(1);
    assertTrue(arrays < 16, arrays + " arrays");
  }

  @OnEveryBackend
  void whatExceedsOneKernelIsCut(Device dev) {
    assertGives(dev, "x = x" + "+x*x".repeat(2500) + "-2500*x*x", "x", oneTo(6));
    String sums =
        IntStream.range(0, 20)
            .mapToObj(i -> "sum(x + " + i + ")")
            .collect(Collectors.joining(" + "));
    assertGives(dev, "one = " + sums, "one", 20 * 21 + 6 * 190);
  }
}
