package io.github.cufft4j.formula;

import static io.github.cufft4j.Numbers.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.Scope;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Mistakes in formulas on whole arrays, with fields and definitions. */
class StageMistakesTest {
  private final Device dev = Device.openCpu();
  private final Scope s = dev.scope().bind("n", 4);

  StageMistakesTest() {
    s.array("x", DType.FLOAT64, 4, 6);
    s.array("w", DType.COMPLEX128, 4, 4);
    s.array("one", DType.FLOAT64);
    s.vectorField("m", DType.FLOAT64, 3, 4, 6);
    s.tensorField("T", DType.FLOAT64, 2, 2, 4, 6);
  }

  @AfterEach
  void close() {
    dev.close();
  }

  @Test
  void eachHasItsPlaceAndNothingIsWritten() {
    String[][] cases = {
      {"x = w", "column 5", "[4, 4]", "[4, 6]"},
      {"x = rfft(x)", "column 5", "[4, 4]"},
      {"w = rfft(x * I)", "column 5", "'rfft' needs a real value"},
      {"x = fft(x)", "column 1", "complex value"},
      {"w = fft(w, 2)", "column 5", "axis 2"},
      {"w = fft(w, 0, -2)", "twice"},
      {"w = fft()", "column 5", "at least 1 argument"},
      {"x = cumsum(x)", "column 5", "2 arguments, given 1"},
      {"x = cumsum(x, one)", "column 15", "an axis"},
      {"x = tridiagonal(1, w, 1, x, 0)", "column 20", "[4, 4]"},
      {"x = resize(x, 4, 0.5)", "column 18", "a length"},
      {"x = resize(x, 1, 4, 6)", "3 lengths"},
      {"one = sum(resize(x, 1e14, 1e14))", "column 11", "shape"},
      {"x = irfft(w * mode(1))", "column 15", "index(1)"},
      {"w = rfft(x) * mode(-1)", "column 15", "index(-1)"},
      {"x = m", "column 1", "a vector of 3"},
      {"m += vec(1, 2)", "column 3", "a vector of 3", "a vector of 2"},
      {"x = m.3", "column 5", "no component 3"},
      {"x = x.y", "bindVectorField"},
      {"x = dot(T, m)", "column 5", "a tensor of 2 x 2"},
      {"one = dot(x, x)", "column 7", "sum(a * b)"},
      {"x /= norm(m.x)", "column 6", "sqrt(sum(abs2(a)))"},
      {"m = cross(m, 1)", "column 5", "3 components"},
      {"x = vec(T, T).x", "scalars or vectors"},
      {"let f(a) = f(a); x = f(1)", "column 12", "calls itself"},
      {"let f(a) = g(a); let g(a) = f(a); x = f(1)", "calls itself"},
      {"let f(a, b) = a; x = f(1)", "column 22", "2 arguments, given 1"},
      {"let f(a, a) = a; x = f(1, 2)", "column 10", "already in use"},
      {"let f(a) = { let b = a }; x = f(1)", "'return'"},
      {"x = fft2(x)", "write fft"},
    };
    for (String[] parts : cases) {
      assertRefused(() -> s.formula("one = 1\n" + parts[0]).run(), "formula line 2");
      assertRefused(() -> s.formula(parts[0]).run(), Arrays.copyOfRange(parts, 1, parts.length));
    }
    assertEquals(0, s.get("one").getDouble());
  }

  @Test
  void oneInADefinitionShowsTheCall() {
    s.define("let k = 1\nlet f(a) = rfft(a)");
    assertEquals(
        """
        formula line 2, column 12: 'rfft' needs a real value, given a complex one; use fft, or re, im or abs
          let f(a) = rfft(a)
                     ^
        called from line 1, column 9:
          w = 2 * f(I * x)
                  ^""",
        assertThrows(IllegalArgumentException.class, s.formula("w = 2 * f(I * x)")::run)
            .getMessage());
    assertRefused(() -> s.define("x = 1"), "column 1", "is a let");
    assertRefused(() -> s.define("let g(a) = a +"), "column 15", "a value");
    assertRefused(() -> s.formula("k = 2; x = k"), "definitions");
  }

  private static String doubling(String first, int levels) {
    return IntStream.rangeClosed(1, levels)
        .mapToObj(i -> "; let f%d(a) = f%d(f%<d(a))".formatted(i, i - 1))
        .collect(Collectors.joining("", "let f0(a) = " + first, ""));
  }

  @Test
  void whatExpandsTooFarIsRefused() {
    assertRefused(() -> s.formula(doubling("a", 25) + "; x = f25(x)"), "at most 32768 terms");
    assertRefused(
        () -> s.formula(doubling("{" + ";".repeat(9000) + "return a }", 11) + "; x = f11(x)"),
        "at most 32768 terms");
    assertRefused(s.formula(doubling("dot(a, a) + a", 12) + "; T = f12(T)")::run, "at most");
    s.formula(doubling("a + 1", 10) + "; one = f10(one)").run();
    assertArrayEquals(new double[] {1024}, s.get("one").toDoubleArray());
    assertRefused(
        () -> IntStream.range(0, 5).forEach(i -> s.define(" ".repeat(16_000))), "65536 characters");
  }

  @Test
  void bindingsAreChecked() {
    assertRefused(() -> s.vectorField("v", DType.FLOAT32, 10, 2), "at most 9", "[10, 2]");
    assertRefused(() -> s.tensorField("v", DType.FLOAT32, 3), "two first axes", "[3]");
    assertRefused(() -> s.get("v"), "'v' is not bound");
    assertRefused(() -> s.get("n"), "not an array");
    assertRefused(() -> s.formula("one = 1").over(2, 0), "shape");
  }
}
