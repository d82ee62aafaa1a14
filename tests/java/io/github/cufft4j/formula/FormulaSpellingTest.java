package io.github.cufft4j.formula;

import static io.github.cufft4j.Numbers.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Scope;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Formulas as people type them. */
class FormulaSpellingTest {

  private static Scope scope(Device dev) {
    Scope s =
        dev.scope()
            .bind("α", 3)
            .bind("\u03bc_0", 4)
            .bind("\u00e9", 5)
            .bind("gamma", 6)
            .bind("mean", 7)
            .bind("Math", 8);
    s.array("x", DType.FLOAT64, 2).copyFrom(new double[] {2, 2});
    s.array("y", DType.FLOAT64, 2);
    return s;
  }

  private static void assertGives(Device dev, double expected, String... formulas) {
    for (String text : formulas) {
      DeviceArray y = dev.array(DType.FLOAT64, 2);
      scope(dev).formula(text).bind("y", y).run();
      assertEquals(expected, y.getDouble(1), 4 * Math.ulp(expected), text);
    }
  }

  @Test
  void javaAndTypographicSpellingsWork() {
    try (Device dev = Device.openCpu()) {
      assertGives(dev, Math.sin(2) * Math.PI + Math.E, "y = Math.sin(x) * Math.PI + Math.E");
      assertGives(
          dev, 2000, "y = x / 1e-3f", "y = 1_000 * x * 1.0d", "y = 2_0__0.0_0e0_1D", "y = 2000F");
      assertGives(
          dev,
          5,
          "y = x\n  + 3",
          "y = x // why\r\n\r\n * 2.5",
          "y = x > 1\n ? 5\n : 0",
          "y\n= x < 1\n|| x > 0 ? 5 : 0");
      assertGives(
          dev,
          5,
          "y = /* a\nb */ x + /**/ 3",
          "let k = 3 /* a\nb */ y = x + k",
          "/* // */ y = 5 // /*");
      assertGives(dev, -1, "\ufeffy\u00a0=\u2009x \u2212 3", "y \u2212= 1", "y = \u221210e\u22121");
      assertGives(
          dev,
          60,
          "y = α * \u00b5_0 * e\u0301",
          "let Δt₁ = 30; let 波 = x; let \ud835\udc65 = 1; y = Δt₁ * 波 * \ud835\udc65");
      assertGives(dev, 6 * 24 + 7 + 8 + 2, "y = gamma * gamma(5) + mean + Math + 1.*x");
      assertGives(dev, 1, "let " + "α".repeat(63) + " = 1; y = 1 //" + "α".repeat(16_000));
    }
  }

  @Test
  void otherSpellingsNameTheRightOne() {
    String[][] cases = {
      {"y = np.sin(x)", "'np.sin'; write just sin"},
      {"y = np.pi", "write just PI"},
      {"y = Math.random()", "write just rand"},
      {"y = x.length", "at(...)"},
      {"y = ln(x)", "'ln'", "write log"},
      {"y = Sin(x)", "'Sin'", "write sin"},
      {"y = pi", "write PI"},
      {"y = abs(i)", "write I"},
      {"y = abs(2i)", "2 * I"},
      {"y = x .* x", "write *"},
      {"y = x./x", "write /"},
      {"y = x ** 2", "pow"},
      {"y = x > 1 & x < 3", "write &&"},
      {"y = x > 1 and x < 3", "write &&"},
      {"y = (x or x)", "write ||"},
      {"y = x ~= 1", "write !="},
      {"y = x[i]", "x.at("},
      {"y[i] += 1", "y.at("},
      {"y.at(0) = 1", "+="},
      {"double k = 2; y = k", "let k ="},
      {"var k = 2; y = k", "let k ="},
      {"k = 2; y = k", "let k ="},
      {"y = 1 # why", "write //"},
      {"y = max(x)", "maxOf("},
      {"y = min(x)", "minOf("},
      {"y = 1 /* why", "*/"},
      {"y = x × 2", "'×'"},
      {"y = x²", "'²'"},
      {"y = x(0)", "at(...)"},
      {"y = α(x + 1)", "'α'", "with *"},
      {"y = 1_", "number"},
      {"y = mod(x, 8)", "write floorMod"},
      {"y = x & 255", "no operators on bits", "x - 256 * floor(x / 256)"},
    };
    try (Device dev = Device.openCpu()) {
      for (String[] parts : cases) {
        assertRefused(
            () -> scope(dev).formula(parts[0]).run(), Arrays.copyOfRange(parts, 1, parts.length));
      }
    }
  }

  @Test
  void adviceGivesWhatWasMeant() {
    try (Device dev = Device.openCpu()) {
      assertGives(dev, Math.floorMod(-1, 8), "let a = -1; let b = 8; y = a - b * floor(a / b)");
      assertGives(dev, -300 & 255, "let m = -300; y = m - 256 * floor(m / 256)");
      DeviceArray rows = dev.array(DType.FLOAT64, 3, 4);
      DeviceArray v = dev.array(DType.FLOAT64, 3);
      assertRefused(dev.formula("v = max(x, 1)").bind("x", rows).bind("v", v)::run, "maxOf");
      assertRefused(dev.formula("v = min(x, -1)").bind("x", rows).bind("v", v)::run, "minOf");
    }
  }

  @Test
  void mistakeIsMarkedInItsLine() {
    try (Device dev = Device.openCpu()) {
      assertRefused(
          scope(dev).formula("let a = 1\r\n\ty = α * β + a\nx = 0")::run,
          "line 2, column 10: 'β' is not bound\n   y = α * β + a\n           ^");
      String padding = " + α".repeat(200);
      List<String> lines =
          assertThrows(
                  IllegalArgumentException.class,
                  () -> dev.formula("y = 1" + padding + " $" + padding))
              .getMessage()
              .lines()
              .toList();
      assertEquals(lines.get(1).indexOf('$'), lines.get(2).indexOf('^'));
      assertTrue(lines.get(1).length() < 90, lines.get(1));
    }
  }
}
