package io.github.cufft4j.formula;

import static io.github.cufft4j.Numbers.assertMessage;
import static io.github.cufft4j.Numbers.assertRefused;
import static io.github.cufft4j.Numbers.download;
import static io.github.cufft4j.Numbers.filled;
import static io.github.cufft4j.Numbers.oneTo;
import static io.github.cufft4j.Numbers.upload;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.cufft4j.Axis;
import io.github.cufft4j.Boundary;
import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Formula;
import io.github.cufft4j.Interpolation;
import io.github.cufft4j.Interpolator;
import io.github.cufft4j.OnEveryBackend;
import io.github.cufft4j.Recording;
import io.github.cufft4j.Resources;
import io.github.cufft4j.Scope;
import io.github.cufft4j.Types;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Scopes, {@code at}, tables and special functions in formulas. */
class IndexedAccessTest {

  private static final double NAN = Double.NaN;

  @OnEveryBackend
  void namesAreLookedUpAtEachRunOrRecording(Device dev) {
    Scope s = dev.scope().bind("unused", 1);
    Formula add = s.formula("x += a");
    DeviceArray x = s.array("x", DType.FLOAT64);
    assertRefused(add::run, "'a' is not bound");
    s.bind("a", 1);
    Recording addOne = dev.record(add::run);
    s.bind("a", upload(dev, DType.FLOAT32, new double[] {10}));
    add.run();
    addOne.run();
    add.bind("a", 100);
    s.bind("a", 1000);
    add.run();
    assertEquals(111, x.getDouble());

    long used = dev.memoryPool().usedBytes();
    for (String name : List.of("", "2x", "a b", "PI", "let", "n".repeat(64))) {
      assertRefused(() -> s.array(name, DType.FLOAT64, 1000), "name");
    }
    assertTrue(dev.memoryPool().usedBytes() <= used);
    try (Device other = Device.openCpu()) {
      assertRefused(() -> other.scope().bind("x", x), "device");
    }
  }

  /** The arrays are slices of larger ones, so a stray access shows. */
  @OnEveryBackend
  void wildIndicesStayInside(Device dev) {
    double[] wild = {
      NAN,
      Double.POSITIVE_INFINITY,
      Double.NEGATIVE_INFINITY,
      -1e-300,
      -0.0,
      0.999,
      1e300,
      -1e300,
      0x1p31,
      0x1p32 + 1,
      -0x1p32,
      0x1p53 + 2,
      0x1p63,
      -0x1p63,
      0x1p64,
      Double.MAX_VALUE
    };
    for (int length : new int[] {3, 4099}) {
      Scope s = dev.scope().bind("i", upload(dev, DType.FLOAT64, wild, wild.length));
      s.bind("a", upload(dev, DType.FLOAT64, oneTo(3 * length), 3, length).slice(1, 2));
      DeviceArray read = s.array("read", DType.FLOAT64, wild.length);
      for (Boundary boundary : Arrays.copyOf(Boundary.values(), Boundary.values().length + 1)) {
        DeviceArray bins = dev.array(DType.FLOAT64, 3, length);
        Formula formula =
            s.formula("read = a.at(0, i); bins.at(i) += 1").bind("bins", bins.slice(1));
        (boundary == null ? formula : formula.boundary(boundary)).run();
        double[] counts = new double[3 * length];
        double[] values = new double[wild.length];
        for (int k = 0; k < wild.length; k++) {
          int found = source(wild[k], length, boundary);
          values[k] =
              found >= 0
                  ? length + found + 1
                  : boundary == Boundary.ZERO && Double.isFinite(wild[k]) ? 0 : NAN;
          counts[length + Math.max(found, 0)] += found >= 0 ? 1 : 0;
        }
        assertArrayEquals(values, read.toDoubleArray(), String.valueOf(boundary));
        assertArrayEquals(counts, bins.toDoubleArray(), String.valueOf(boundary));
      }
    }
  }

  private static int source(double index, int length, Boundary boundary) {
    if (index >= 0 && index < length) {
      return (int) index;
    }
    if (!Double.isFinite(index) || boundary == null || boundary == Boundary.ZERO) {
      return -1;
    }
    if (boundary == Boundary.EDGE) {
      return index < 0 ? 0 : length - 1;
    }
    int period =
        boundary == Boundary.WRAP
            ? length
            : boundary == Boundary.SYMMETRIC ? 2 * length : 2 * length - 2;
    int phase = Math.floorMod((int) (Math.floor(index) % period), period);
    return phase < length ? phase : period - phase - (boundary == Boundary.SYMMETRIC ? 1 : 0);
  }

  @OnEveryBackend
  void indicesAreInDoubleInAFloatFormula(Device dev) {
    Scope s = dev.scope().bind("x", upload(dev, DType.FLOAT32, new double[] {1, 2}, 2));
    s.bind("a", upload(dev, DType.FLOAT32, oneTo(4), 4));
    DeviceArray y = s.array("y", DType.FLOAT32, 2);
    s.formula("let far = x + 1e9; y = a.at(far - 1e9) + 10 * a.at(x - 1e-12)").run();
    assertArrayEquals(new double[] {12, 23}, download(y));
  }

  @OnEveryBackend
  void busyFloatBinCountsEveryElement(Device dev) {
    Scope s = dev.scope();
    s.array("x", DType.FLOAT32, 1 << 25);
    DeviceArray bins = s.array("bins", DType.FLOAT32, 2);
    s.formula("bins.at(x) += 1; bins.at(x) += 1").run();
    assertEquals(1 << 26, bins.getDouble(0), 1e-4 * (1 << 26));
    assertEquals(0, bins.getDouble(1));
  }

  @OnEveryBackend
  void scalarsAndReductionsReachToo(Device dev) {
    Scope s = dev.scope().bind("x", upload(dev, DType.FLOAT64, new double[] {1, -7, 3, 5}, 2, 2));
    s.bind(
        "twice",
        dev.interpolator(Interpolation.LINEAR, new double[] {-20, 20}, Axis.uniform(-10, 10, 2)));
    DeviceArray y = s.array("y", DType.FLOAT64, 2);
    s.formula("y = x.at(index(0), 0) * twice(x.at(1, 1))").run();
    assertArrayEquals(new double[] {10, 30}, y.toDoubleArray(), 1e-13);
    s.formula("y += x.at(0, argmax(abs(x), 1)) + twice(mean(x, 1))").run();
    assertArrayEquals(new double[] {-3, 31}, y.toDoubleArray(), 1e-13);
  }

  @OnEveryBackend
  void misuseIsRefusedWithNothingWritten(Device dev) {
    DeviceArray x = upload(dev, DType.FLOAT64, oneTo(6), 2, 3);
    Interpolator table = dev.interpolator(Interpolation.LINEAR, x, Axis.uniform(0, 1, 3));
    Scope s = dev.scope().bind("x", x).bind("c", 1).bind("f", table);
    s.array("y", DType.FLOAT64, 2, 3);
    s.array("r", DType.FLOAT64, 3);
    String[][] cases = {
      {"x = y.at(0)", "needs 2 indices", "given 1"},
      {"x = y.at(0, 0, 0)", "given 3"},
      {"x = y.at(I, 0)", "real"},
      {"x.at(0, 0) += I", "complex"},
      {"x = c.at(0)", "needs an array"},
      {"x = f(y)", "index into its stack"},
      {"x = f(0, I)", "real"},
      {"x = f", "is a table"},
      {"f = 1", "given a table"},
      {"r = sum(y, 0, -2)", "twice"},
      {"r = sum(y, 0) + x", "does not broadcast"},
      {"let k = y; k.at(0, 0) += 1", "let value"},
    };
    for (String[] parts : cases) {
      assertRefused(() -> s.formula(parts[0]).run(), Arrays.copyOfRange(parts, 1, parts.length));
    }
    assertRefused(() -> s.bind("g", table.throwOutside()), "cannot throw");
    assertRefused(() -> s.bind("gamma", table), "is a function");
    IntStream.range(0, 11).forEach(i -> s.bind("f" + i, table));
    assertArrayEquals(oneTo(6), x.toDoubleArray());
    s.formula(sumOfTables(10)).run();
    assertArrayEquals(filled(6, 55), x.toDoubleArray());
    s.formula(sumOfTables(11)).run();
    assertArrayEquals(filled(6, 60.5), x.toDoubleArray());
    s.formula("x = f(index(1) - 0.5, 0)").run();
    assertArrayEquals(new double[] {NAN, 1, 4}, x.slice(0).toDoubleArray());
    table.close();
    assertMessage(IllegalStateException.class, s.formula("x = f(0, 0)")::run, "f is closed");
  }

  private static String sumOfTables(int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> "f" + i + "(1, 0.75)")
        .collect(Collectors.joining(" + ", "x = ", ""));
  }

  @OnEveryBackend
  void specialFunctionsAreSciPys(Device dev) throws IOException {
    List<String> lines = Resources.lines("special-functions.txt");
    double[] points = Resources.numbers(lines.get(0).substring(2));
    for (String line : lines.subList(1, lines.size())) {
      String name = line.substring(0, line.indexOf(' '));
      double[] expected = Resources.numbers(line.substring(name.length()));
      for (DType dtype : List.of(DType.FLOAT64, DType.FLOAT32)) {
        DeviceArray x = upload(dev, dtype, points, points.length);
        dev.formula("x = " + name + "(x)").bind("x", x).run();
        double[] values = download(x);
        for (int i = 0; i < points.length; i++) {
          double wanted = Types.isDouble(dtype) ? expected[i] : (float) expected[i];
          // Near their zeros, these are exact only against the size of their waves.
          double size =
              Math.max(
                  Math.abs(wanted), name.startsWith("besselJ") || name.startsWith("log") ? 0.5 : 0);
          double limit =
              Double.isFinite(wanted) ? size * (Types.isDouble(dtype) ? 1e-14 : 1e-6) : 0;
          assertEquals(wanted, values[i], limit, name + " of " + points[i] + " in " + dtype);
        }
      }
    }
  }
}
