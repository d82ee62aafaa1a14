package io.github.cufft4j.benchmarks;

import io.github.cufft4j.DType;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Formula;
import io.github.cufft4j.Recording;
import io.github.cufft4j.Scope;

/** Formulas that use whole arrays: sweeps, sums over components, and loops within loops. */
final class Statements {
  private static final String SLOPE =
      """
      let kx = mode(0); let ky = index(1); let k2 = kx*kx + ky*ky
      let slope(w) = {
        let psi = k2 == 0 ? 0 : w / k2
        let u = irfft(I * vec(ky, -kx) * psi); let g = irfft(I * vec(kx, ky) * w)
        return -rfft(dot(u, g)) - nu * k2 * w
      }""";
  private static final String RUNGE_KUTTA =
      """
      let a = slope(w); let b = slope(w + dt/2 * a); let c = slope(w + dt/2 * b); let d = slope(w + dt * c)
      w += dt/6 * (a + 2*b + 2*c + d); t += dt""";

  private Statements() {}

  private static Work running(Scope s, String text, String result) {
    return new Work(s.formula(text)::run, () -> s.get(result), 1);
  }

  /** The option `full` gives each system coefficients of its own. */
  static Work sweep(Row row) {
    Scope s = row.dev().scope().bind("x", row.real(1, row.shape())).bind("axis", row.axis());
    s.array("y", row.dtype(), row.shape());
    if (row.operation().equals("cumsum")) {
      return running(s, "y = cumsum(x, axis)", "y");
    }
    long[] bands =
        row.options().contains("full") ? row.shape() : row.along(row.shape()[row.axis()]);
    s.bind("a", row.real(2, bands)).bind("b", row.real(3, bands)).bind("c", row.real(4, bands));
    s.formula("b += 2").run();
    return running(s, "y = tridiagonal(a, b, c, x, axis)", "y");
  }

  /** A 6 x 6 tensor times a vector at each point, as a sum or with the option `dot` as fields. */
  static Work contraction(Row row) {
    DeviceArray c = row.real(1, 6, 6, row.size());
    DeviceArray p = row.real(2, 6, row.size());
    DeviceArray q = row.dev().array(row.dtype(), p.shape());
    Scope s = row.dev().scope();
    return row.options().contains("dot")
        ? running(
            s.bindTensorField("C", c).bindVectorField("p", p).bindVectorField("q", q),
            "q = dot(C, p)",
            "q")
        : running(s.bind("C", c).bind("p", p).bind("q", q), "q = sum(C * p, 1)", "q");
  }

  /** The manual's turbulence step. */
  static Work rungeKutta(Row row) {
    Scope s = row.dev().scope().bind("nu", 1e-4).bind("dt", 1e-4).define(SLOPE);
    DeviceArray w = s.array("w", row.complexType(), row.shape()[0], row.shape()[1] / 2 + 1);
    s.array("t", DType.FLOAT64);
    s.bind("start", row.real(1, row.shape())).formula("w = rfft(start)").run();
    return new Work(row.dev().record(s.formula(RUNGE_KUTTA)::run)::run, () -> w, 1);
  }

  /** Loops of as many replays as the option says, from Java or ten of them within a recording. */
  static Work loops(Row row) {
    int steps = row.option(0, 1);
    Scope s = row.dev().scope().bind("steps", steps);
    DeviceArray count = s.array("count", DType.FLOAT64);
    DeviceArray done = s.array("done", DType.FLOAT64);
    Formula between = s.formula("done = 0");
    Recording step = row.dev().record(s.formula("count += 1; done = count % steps == 0")::run);
    Runnable loop =
        () -> {
          between.run();
          step.runUntil(done, Long.MAX_VALUE);
        };
    Recording outer = row.dev().record(loop);
    return row.operation().equals("innerLoop")
        ? new Work(() -> outer.run(10), () -> count, 10 * steps)
        : new Work(loop, () -> count, steps);
  }
}
