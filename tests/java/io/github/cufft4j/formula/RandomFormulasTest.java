package io.github.cufft4j.formula;

import static io.github.cufft4j.Numbers.random;
import static io.github.cufft4j.Numbers.upload;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Formula;
import io.github.cufft4j.OnEveryBackend;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Formulas against plain Java, and so each back end's evaluator against the other's. */
class RandomFormulasTest {
  private static final int ROWS = 7;
  private static final int COLUMNS = 301;
  private static final double[] X = random((long) ROWS * COLUMNS, 1);
  private static final double[] ROW = random(COLUMNS, 2);
  private static final double[] COLUMN = random(ROWS, 3);

  private static final Map<String, DoubleUnaryOperator> UNARY = new TreeMap<>();
  private static final Map<String, DoubleBinaryOperator> BINARY = new TreeMap<>();

  static {
    UNARY.putAll(
        Map.of(
            "abs",
            Math::abs,
            "sqrt",
            Math::sqrt,
            "cbrt",
            Math::cbrt,
            "exp",
            Math::exp,
            "expm1",
            Math::expm1,
            "log",
            Math::log,
            "log10",
            Math::log10,
            "log1p",
            Math::log1p,
            "sin",
            Math::sin,
            "cos",
            Math::cos));
    UNARY.putAll(
        Map.of(
            "tan",
            Math::tan,
            "asin",
            Math::asin,
            "acos",
            Math::acos,
            "atan",
            Math::atan,
            "sinh",
            Math::sinh,
            "cosh",
            Math::cosh,
            "tanh",
            Math::tanh,
            "floor",
            Math::floor,
            "ceil",
            Math::ceil,
            "rint",
            Math::rint));
    UNARY.putAll(
        Map.of(
            "signum",
            Math::signum,
            "toRadians",
            Math::toRadians,
            "toDegrees",
            Math::toDegrees,
            "round",
            x -> Double.isInfinite(x) ? x : (double) Math.round(x),
            "isNaN",
            x -> Double.isNaN(x) ? 1 : 0,
            "isInfinite",
            x -> Double.isInfinite(x) ? 1 : 0,
            "isFinite",
            x -> Double.isFinite(x) ? 1 : 0,
            "!",
            x -> x == 0 ? 1 : 0));
    BINARY.putAll(
        Map.of(
            "pow(%s, %s)",
            Math::pow,
            "atan2(%s, %s)",
            Math::atan2,
            "hypot(%s, %s)",
            Math::hypot,
            "min(%s, %s)",
            Math::min,
            "max(%s, %s)",
            Math::max,
            "IEEEremainder(%s, %s)",
            Math::IEEEremainder,
            "(%s %% %s)",
            (a, b) -> a % b,
            "(%s / %s)",
            (a, b) -> a / b));
    BINARY.putAll(
        Map.of(
            "(%s + %s)",
            (a, b) -> a + b,
            "(%s - %s)",
            (a, b) -> a - b,
            "(%s * %s)",
            (a, b) -> a * b,
            "(%s < %s)",
            (a, b) -> a < b ? 1 : 0,
            "(%s >= %s)",
            (a, b) -> a >= b ? 1 : 0,
            "(%s == %s)",
            (a, b) -> a == b ? 1 : 0,
            "(%s != %s)",
            (a, b) -> a != b ? 1 : 0,
            "(%s && %s)",
            (a, b) -> a != 0 && b != 0 ? 1 : 0,
            "(%s || %s)",
            (a, b) -> a != 0 || b != 0 ? 1 : 0));
  }

  private record Term(String text, IntToDoubleFunction value) {}

  private static void assertAgrees(Term term, double[] actual, double tolerance) {
    for (int i = 0; i < actual.length; i++) {
      double expected = term.value.applyAsDouble(i);
      double limit = Double.isFinite(expected) ? tolerance * Math.abs(expected) : 0;
      assertEquals(expected, actual[i], limit, term.text + " at " + i);
    }
  }

  /** One formula for all the terms, since each takes a GPU a while to compile. */
  private static void check(
      Device dev,
      List<Term> terms,
      Map<String, DeviceArray> inputs,
      long[] shape,
      double tolerance) {
    StringBuilder text = new StringBuilder();
    inputs.keySet().stream()
        .sorted()
        .forEach(name -> text.append("let uses_" + name + " = " + name + "\n"));
    IntStream.range(0, terms.size())
        .forEach(i -> text.append("out" + i + " = " + terms.get(i).text + "\n"));
    Formula formula = dev.formula(text.toString());
    inputs.forEach(formula::bind);
    List<DeviceArray> outs = terms.stream().map(term -> dev.array(DType.FLOAT64, shape)).toList();
    IntStream.range(0, outs.size()).forEach(i -> formula.bind("out" + i, outs.get(i)));
    formula.run();
    IntStream.range(0, outs.size())
        .forEach(i -> assertAgrees(terms.get(i), outs.get(i).toDoubleArray(), tolerance));
  }

  @OnEveryBackend
  void functionsFollowJavaOnAwkwardValues(Device dev) {
    double[] v = {
      0,
      -0.0,
      1,
      -1,
      0.5,
      -0.5,
      0.49999999999999994,
      2.5,
      -2.5,
      3,
      1e-300,
      77.7,
      Double.NaN,
      Double.POSITIVE_INFINITY,
      Double.NEGATIVE_INFINITY
    };
    int n = v.length;
    List<Term> terms = new ArrayList<>();
    UNARY.forEach((name, f) -> terms.add(new Term(name + "(a)", i -> f.applyAsDouble(v[i / n]))));
    BINARY.forEach(
        (form, f) ->
            terms.add(
                new Term(form.formatted("a", "b"), i -> f.applyAsDouble(v[i / n], v[i % n]))));
    terms.add(
        new Term(
            "1 / min(a, b) + 1 / max(a, b)",
            i -> 1 / Math.min(v[i / n], v[i % n]) + 1 / Math.max(v[i / n], v[i % n])));
    terms.add(new Term("clamp(a, -1, 2)", i -> Math.min(2, Math.max(v[i / n], -1))));
    terms.add(new Term("fma(a, b, 1)", i -> Math.fma(v[i / n], v[i % n], 1)));
    terms.add(new Term("copySign(a, -2)", i -> Math.copySign(v[i / n], -2)));
    terms.add(new Term("1 + 2 * 3 - 4 / 8 < 7 == 1 ? -2 - -1 - 3 : 0 || 1 ? 5 : 6", i -> -4));
    check(
        dev,
        terms,
        Map.of("a", upload(dev, DType.FLOAT64, v, n, 1), "b", upload(dev, DType.FLOAT64, v, n)),
        new long[] {n, n},
        1e-15);
  }

  private static Term leaf(Random random) {
    int down = random.nextInt(19) - 9;
    int across = random.nextInt(7) - 3;
    double constant = random.nextInt(40) / 8.0;
    return switch (random.nextInt(8)) {
      case 0 -> new Term("row", i -> ROW[i % COLUMNS]);
      case 1 -> new Term("column", i -> COLUMN[i / COLUMNS]);
      case 2 -> new Term("single", i -> 0.75);
      case 3 -> new Term(Double.toString(constant), i -> constant);
      case 4 -> new Term("index(-1)", i -> i % COLUMNS);
      case 5 -> new Term("mode(0)", i -> (i / COLUMNS + 3) % ROWS - 3);
      case 6 ->
          new Term(
              "x[%s, %s]".formatted(down, across),
              i ->
                  X[
                      Math.floorMod(i / COLUMNS + down, ROWS) * COLUMNS
                          + Math.floorMod(i + across, COLUMNS)]);
      default -> new Term("x", i -> X[i]);
    };
  }

  /** Only operations that IEEE 754 rounds exactly, so that the results must be equal. */
  private static Term term(Random random, int depth) {
    if (depth == 0) {
      return leaf(random);
    }
    Term a = term(random, random.nextInt(depth));
    Term b = term(random, depth - 1);
    if (random.nextInt(6) == 0) {
      Term c = term(random, depth - 1);
      return new Term(
          "(%s > 0 ? %s : -%s)".formatted(a.text, b.text, c.text),
          i -> a.value.applyAsDouble(i) > 0 ? b.value.applyAsDouble(i) : -c.value.applyAsDouble(i));
    }
    if (random.nextInt(5) == 0) {
      String name = List.of("abs", "sqrt", "floor", "rint", "signum").get(random.nextInt(5));
      return new Term(
          name + "(" + b.text + ")", i -> UNARY.get(name).applyAsDouble(b.value.applyAsDouble(i)));
    }
    String form =
        List.of(
                "(%s + %s)",
                "(%s - %s)",
                "(%s * %s)",
                "(%s * %s)",
                "(%s / %s)",
                "min(%s, %s)",
                "max(%s, %s)",
                "(%s < %s)",
                "(%s %% %s)")
            .get(random.nextInt(9));
    return new Term(
        form.formatted(a.text, b.text),
        i -> BINARY.get(form).applyAsDouble(a.value.applyAsDouble(i), b.value.applyAsDouble(i)));
  }

  @OnEveryBackend
  void seededFormulas(Device dev) {
    Map<String, DeviceArray> inputs =
        Map.of(
            "x",
            upload(dev, DType.FLOAT64, X, ROWS, COLUMNS),
            "row",
            upload(dev, DType.FLOAT32, ROW, COLUMNS),
            "column",
            upload(dev, DType.FLOAT64, COLUMN, ROWS, 1),
            "single",
            upload(dev, DType.FLOAT64, new double[] {0.75}));
    for (int seed = 0; seed < (dev.isGpu() ? 8 : 60); seed++) {
      Random random = new Random(seed * 0x9E3779B97F4A7C15L);
      check(
          dev,
          IntStream.range(0, 1 + seed % 8).mapToObj(i -> term(random, 5)).toList(),
          inputs,
          new long[] {ROWS, COLUMNS},
          0);
    }
  }
}
