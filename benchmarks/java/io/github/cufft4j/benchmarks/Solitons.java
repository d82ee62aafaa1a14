package io.github.cufft4j.benchmarks;

import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Formula;
import io.github.cufft4j.RealFft;
import io.github.cufft4j.Recording;
import io.github.cufft4j.Scope;
import java.util.List;
import java.util.stream.Stream;

/** Rows of two Korteweg-de Vries solitons, stepped by ETDRK4 after Kassam and Trefethen (2005). */
final class Solitons {
  // The scheme's weights are means around a circle, where they do not cancel.
  private static final String WEIGHTS =
      """
      let r = I * h * pow(index(0), 3) + exp(2 * PI * I * (index(1) + 0.5) / size(1)) + circle
      let e = exp(r); let cube = r * r * r
      q = h * mean((exp(r / 2) - 1) / r, 1)
      f1 = h * mean((-4 - r + e * (4 - 3 * r + r * r)) / cube, 1)
      f2 = h * mean((2 + r + e * (r - 2)) / cube, 1)
      f3 = h * mean((-4 - 3 * r - r * r + e * (4 - r)) / cube, 1)
      """;
  private static final String START =
      """
      let x = 2 * PI * (index(1) / size(1) - 0.5)
      u = 3 * pow(25 / cosh(12.5 * (x + 2)), 2) + 3 * pow(16 / cosh(8 * (x + 1)), 2)
      """;
  private static final List<String> STAGES =
      List.of(
          "w = half * v + q * n; c = half * w - q * n; v *= half; total = half * v + f1 * n",
          "w = v + q * n; total += 2 * f2 * n",
          "w = c + 2 * q * n; total += 2 * f2 * n",
          "v = total + f3 * n; w = v");

  final Recording step;
  private final RealFft fft;
  private final DeviceArray u;
  private final DeviceArray v;

  Solitons(Device dev, long rows, long points) {
    long bins = points / 2 + 1;
    Scope scope = dev.scope().bind("h", 1e-6);
    fft = dev.realFft(rows, points).axes(1);
    u = scope.array("u", DType.FLOAT64, rows, points);
    v = scope.array("v", DType.COMPLEX128, rows, bins);
    DeviceArray w = scope.array("w", DType.COMPLEX128, rows, bins);
    Stream.of("c", "total").forEach(name -> scope.array(name, DType.COMPLEX128, rows, bins));
    Stream.of("q", "f1", "f2", "f3", "half")
        .forEach(name -> scope.array(name, DType.COMPLEX128, bins));
    scope.array("circle", DType.FLOAT64, bins, 64);
    Stream.of(WEIGHTS, "half = exp(I * h * pow(index(0), 3) / 2)", START)
        .forEach(text -> scope.formula(text).run());
    fft.forward(u, v);
    w.copyFrom(v);
    Formula square = scope.formula("u *= u");
    List<Formula> stages =
        STAGES.stream()
            .map(stage -> scope.formula("let n = -0.5 * I * index(1) * w\n" + stage))
            .toList();
    step =
        dev.record(
            () -> {
              for (Formula stage : stages) {
                fft.inverseDestroying(w, u);
                square.run();
                fft.forward(u, w);
                stage.run();
              }
            });
  }

  DeviceArray heights() {
    fft.inverse(v, u);
    return u;
  }
}
