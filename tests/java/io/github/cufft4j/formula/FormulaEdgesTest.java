package io.github.cufft4j.formula;

import static io.github.cufft4j.Numbers.assertClose;
import static io.github.cufft4j.Numbers.assertRefused;
import static io.github.cufft4j.Numbers.doubles;
import static io.github.cufft4j.Numbers.download;
import static io.github.cufft4j.Numbers.filled;
import static io.github.cufft4j.Numbers.oneTo;
import static io.github.cufft4j.Numbers.upload;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.cufft4j.Boundary;
import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.OnEveryBackend;
import io.github.cufft4j.Resources;
import io.github.cufft4j.Types;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Formulas at walls, at the ends of a precision's range, and at their limits. */
public class FormulaEdgesTest {
  private static double[] evaluate(Device dev, String text, Boundary boundary, double... x) {
    DeviceArray y = dev.array(DType.FLOAT64, x.length);
    dev.formula(text)
        .bind("x", upload(dev, DType.FLOAT64, x, x.length))
        .bind("y", y)
        .boundary(boundary)
        .run();
    return y.toDoubleArray();
  }

  @OnEveryBackend
  void neighboursBeyondAZeroWall(Device dev) {
    assertArrayEquals(
        new double[] {0, 1, 2, 3, 4}, evaluate(dev, "y = x[-1]", Boundary.ZERO, oneTo(5)));
    assertArrayEquals(
        new double[] {0, 0, 0, 0, -6},
        evaluate(dev, "y = x[-1] - 2 * x + x[1]", Boundary.ZERO, oneTo(5)));
    DeviceArray y = dev.array(DType.FLOAT64, 3);
    dev.formula("y = 1 + one[1, 0]")
        .bind("y", y)
        .bind("one", upload(dev, DType.FLOAT64, filled(1, 5), 1, 1))
        .boundary(Boundary.ZERO)
        .run();
    assertArrayEquals(filled(3, 1), y.toDoubleArray());
  }

  @OnEveryBackend
  void comparisonsChain(Device dev) {
    assertArrayEquals(
        new double[] {0, 1, 0}, evaluate(dev, "y = 0 < x < 1", Boundary.WRAP, -5, 0.5, 5));
    String each =
        "y = (1 >= x + 0 > 0 <= 0) + 2 * ((0 < x) < 1) + 4 * (0 < x == x < 1) + 8 * (x < rand() < 2)";
    assertArrayEquals(new double[] {10, 1, 0}, evaluate(dev, each, Boundary.WRAP, -5, 1, 5));
  }

  @OnEveryBackend
  void linesMayEndInAnyWay(Device dev) {
    for (String end : List.of("\n", "\r\n", "\r")) {
      String text = String.join(end, "y = x // first", "y *= 2 // second", "y += 1");
      assertArrayEquals(new double[] {3, 5}, evaluate(dev, text, Boundary.WRAP, 1, 2));
      assertRefused(() -> dev.formula(text + end + "y = ?"), "line 4, column 5");
    }
  }

  @OnEveryBackend
  void indicesAreExactInAFloatFormula(Device dev) {
    int n = 20_000_000;
    try (DeviceArray y = dev.array(DType.FLOAT32, n)) {
      dev.formula("y = index(0) % 2").bind("y", y).run();
      assertArrayEquals(new float[] {1, 0, 1}, y.slice(n - 3, n).toFloatArray());
      dev.formula("y += (index(0) * size(1) + index(1)) % 3 + 10 * (index(0) == last)")
          .bind("y", y.reshape(4000, 5000))
          .bind("last", 3999)
          .run();
      assertArrayEquals(new float[] {13, 10, 12}, y.slice(n - 3, n).toFloatArray());
    }
  }

  @OnEveryBackend
  void doubleTargetOfAReductionRaisesThePrecision(Device dev) {
    DeviceArray r = dev.array(DType.FLOAT64, 2);
    dev.formula("r = sum(x*x, 0)")
        .bind("r", r)
        .bind("x", upload(dev, DType.FLOAT32, filled(6, 1e20), 3, 2))
        .run();
    assertClose(filled(2, 3 * Math.pow(1e20f, 2)), r.toDoubleArray(), 1e-15, "sums");
  }

  @OnEveryBackend
  void elementsReadAReductionsTargetAsItWas(Device dev) {
    int n = 1500;
    DeviceArray r = upload(dev, DType.FLOAT64, oneTo(n), n);
    dev.formula("r = sum(x + r, 1)").bind("r", r).bind("x", dev.array(DType.FLOAT64, n, n)).run();
    assertArrayEquals(filled(n, n * (n + 1) / 2.0), r.toDoubleArray());
  }

  @OnEveryBackend
  void longestChainsRun(Device dev) {
    assertArrayEquals(new double[] {1}, chainOfLets(dev));
  }

  /** Each let is the last one inside 20 levels of -(a + ...), which cancel in pairs. */
  public static double[] chainOfLets(Device dev) {
    StringBuilder text = new StringBuilder("let v0 = a\n");
    for (int i = 1; i <= 60; i++) {
      text.append("let v%s = %sv%s%s\n".formatted(i, "-(a + ".repeat(20), i - 1, ")".repeat(20)));
    }
    DeviceArray y = dev.array(DType.FLOAT64);
    dev.formula(text + "y = v60").bind("y", y).bind("a", 1).run();
    return y.toDoubleArray();
  }

  @OnEveryBackend
  void complexFunctionsFollowNumPyOnAwkwardValues(Device dev) throws IOException {
    List<String> wrong = new ArrayList<>();
    double[] z = {};
    for (String line : Resources.lines("complex-extremes.txt")) {
      List<String> fields = List.of(line.split(" \\| "));
      DType dtype = Types.type(fields.get(0).equals("double"), true);
      double[] expected = Resources.numbers(fields.get(2));
      z = fields.get(1).equals("z") ? expected : z;
      DeviceArray values = upload(dev, dtype, z, z.length / 2);
      dev.formula("z = " + fields.get(1)).bind("z", values).run();
      double[] actual = download(values);
      for (int i = 0; i < z.length; i++) {
        if (!agrees(expected[i], expected[i ^ 1], actual[i], Types.isDouble(dtype))) {
          wrong.add(
              "%s %s at %s, %s: part %s is %s, not %s%n"
                  .formatted(
                      dtype, fields.get(1), z[i & ~1], z[i | 1], i % 2, actual[i], expected[i]));
        }
      }
    }
    assertEquals(List.of(), wrong);
  }

  private static boolean agrees(double expected, double otherPart, double actual, boolean doubles) {
    if (!Double.isFinite(expected)) {
      // Beside a NaN, the sign of an infinity has no meaning.
      return Double.isNaN(otherPart)
          ? Double.compare(Math.abs(expected), Math.abs(actual)) == 0
          : Double.compare(expected, actual) == 0;
    }
    double size =
        Math.max(Math.abs(expected), Double.isFinite(otherPart) ? Math.abs(otherPart) : 0);
    return Math.abs(actual - expected) <= (doubles ? 2e-15 * size + 1e-322 : 1e-6 * size + 1e-44);
  }

  private static double[] complexValue(Device dev, DType dtype, String expression, double... z) {
    DeviceArray values = upload(dev, dtype, z, z.length / 2);
    dev.formula("z = " + expression).bind("z", values).run();
    return download(values);
  }

  @OnEveryBackend
  void logarithmKeepsItsRealPartNearTheUnitCircle(Device dev) {
    assertEquals(4.5e-18, complexValue(dev, DType.COMPLEX128, "log(1 + 3e-9 * I)", 0, 0)[0], 1e-32);
    for (DType dtype : List.of(DType.COMPLEX128, DType.COMPLEX64)) {
      double[] circle = new double[200];
      Arrays.setAll(
          circle, i -> i % 2 == 0 ? Math.cos((i >> 1) * 0.07) : Math.sin((i >> 1) * 0.07));
      double[] z = download(upload(dev, dtype, circle, 100));
      double[] logs = complexValue(dev, dtype, "log(z)", z);
      for (int i = 0; i < z.length; i += 2) {
        BigDecimal squared = new BigDecimal(z[i]).pow(2).add(new BigDecimal(z[i + 1]).pow(2));
        double expected = Math.log1p(squared.subtract(BigDecimal.ONE).doubleValue()) / 2;
        double floor = Types.isDouble(dtype) ? 1e-32 : 4e-15;
        assertEquals(expected, logs[i], 1e-6 * Math.abs(expected) + floor, dtype + " at " + i);
      }
    }
  }

  /** The answers are NumPy's. */
  @OnEveryBackend
  void wholePowersAreExactAndZeroHasNoInverse(Device dev) {
    for (DType dtype : List.of(DType.COMPLEX128, DType.COMPLEX64)) {
      assertArrayEquals(
          new double[] {-512, 0, 16, 16}, complexValue(dev, dtype, "pow(z, 9)", -2, 0, 1, 1), 0);
      assertArrayEquals(
          new double[] {-64, 0}, complexValue(dev, dtype, "pow(z, 3 * im(z))", 0, 2), 0);
      assertArrayEquals(filled(2, Double.NaN), complexValue(dev, dtype, "pow(z, -1)", 0, 0));
      assertArrayEquals(
          filled(2, Double.POSITIVE_INFINITY),
          complexValue(dev, dtype, "complex(1, INF) / z", 0, 0));
    }
  }
}
