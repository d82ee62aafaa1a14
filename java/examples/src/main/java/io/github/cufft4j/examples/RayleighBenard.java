package io.github.cufft4j.examples;

import io.github.cufft4j.Boundary;
import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Norm;
import io.github.cufft4j.RealFft;
import io.github.cufft4j.Recording;
import io.github.cufft4j.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Convection between no-slip plates, in free-fall units: Fourier modes in x and stretched
 * differences in z. A step is Adams-Bashforth for the flow and Crank-Nicolson for diffusion.
 */
public final class RayleighBenard implements Model {
  private static final double PRANDTL = 0.71;
  private static final String GRID =
      """
      let a = index(0) / (nz + 1); let b = (index(0) + 1) / (nz + 1); let c = (index(0) + 2) / (nz + 1)
      z = b - 0.2 * sin(2*PI * b) / PI
      let lo = z - (a - 0.2 * sin(2*PI * a) / PI); let hi = c - 0.2 * sin(2*PI * c) / PI - z
      dz = lo + hi; below = 2 / (lo * dz); above = 2 / (hi * dz)""";

  // The vorticity at a wall is Thom's.
  private static final String EXPLICIT =
      """
      let keep = 3 * index(1) < nx
      let a = keep * (I*k * (th - U) - (W[1,0] - W[-1,0]) / dz)
      let b = keep * (I*k * (psi - O) - (T[1,0] - T[-1,0]) / dz)
      let wall = ((index(0) == 0) * below + (index(0) == nz - 1) * above) * 2 * psi / (z1 * z1)
      rom = om + dt / 2 * (1.5 * a - 0.5 * nom + nu * wall); nom = a
      rth = th + dt / 2 * (1.5 * b - 0.5 * nth); nth = b""";

  private final Scope s;
  private final DeviceArray temperature;
  private final List<Runnable> calls = new ArrayList<>();

  public RayleighBenard(Device dev, int nz, int nx, double rayleigh, double dt) {
    int nk = nx / 2 + 1;
    double kappa = 1 / Math.sqrt(rayleigh * PRANDTL);
    s =
        dev.scope()
            .bind("dt", dt)
            .bind("nu", kappa * PRANDTL)
            .bind("kappa", kappa)
            .bind("nx", nx)
            .bind("nz", nz);
    DeviceArray z = s.array("z", DType.FLOAT64, nz, 1);
    Stream.of("below", "above", "dz").forEach(name -> s.array(name, DType.FLOAT64, nz, 1));
    Stream.of("om", "nom", "nth").forEach(name -> s.array(name, DType.COMPLEX128, nz, nk));
    s.array("k", DType.FLOAT64, nk);
    temperature = s.array("th", DType.COMPLEX128, nz, nk);
    s.formula(GRID).run();
    s.formula("k = 3.117 * index(0)").run();
    s.formula("th = (index(1) == 1) * 0.05 * sin(PI * z)").run();
    s.bind("z1", z.getDouble(0, 0));
    DeviceArray hat = stack(DType.COMPLEX128, nz, nk, "U", "W", "O", "T");
    DeviceArray real = stack(DType.FLOAT64, nz, nx, "u", "w", "o", "t");
    DeviceArray sources = stack(DType.COMPLEX128, nz, nk, "rom", "rth");
    DeviceArray stream = stack(DType.COMPLEX128, nz, nk, "psi");
    RealFft fft = dev.realFft(4, nz, nx).axes(2).norm(Norm.FORWARD);
    calls.add(
        s.formula("U = (psi[-1,0] - psi[1,0]) / dz; W = I*k * psi; O = om; T = th")
                .boundary(Boundary.ZERO)
            ::run);
    calls.add(() -> fft.inverseDestroying(hat, real));
    calls.add(s.formula("let a = u; let b = w; u = a * o; w = b * o; o = a * t; t = b * t")::run);
    calls.add(() -> fft.forward(real, hat));
    calls.add(s.formula(EXPLICIT).boundary(Boundary.ZERO)::run);
    addSolver(sources, 1, "-dt / 2 * (index(0) ? kappa : nu)");
    calls.add(s.formula("om = 2 * rom - om; th = 2 * rth - th; psi = om")::run);
    addSolver(stream, 0, "1");
  }

  private DeviceArray stack(DType type, int rows, int columns, String... names) {
    DeviceArray stack = s.device().array(type, names.length, rows, columns);
    IntStream.range(0, names.length).forEach(c -> s.bind(names[c], stack.slice(c)));
    return stack;
  }

  /** Solves (identity + scale (d2/dz2 - k^2)) x = d in place, by parallel cyclic reduction. */
  private void addSolver(DeviceArray d, int identity, String scale) {
    Device dev = s.device();
    List<DeviceArray> bands =
        Stream.generate(() -> dev.array(DType.FLOAT64, d.shape())).limit(6).toList();
    s.formula(
            "let f = "
                + scale
                + "; a = f * below * (index(1) > 0); c = f * above * (index(1) < nz - 1); b = "
                + identity
                + " - f * (below + above + k*k)")
        .bind("a", bands.get(0))
        .bind("b", bands.get(1))
        .bind("c", bands.get(2))
        .run();
    DeviceArray[] spare = {dev.array(d.dtype(), d.shape()), dev.array(d.dtype(), d.shape())};
    for (int level = 0; 1L << level < d.shape()[1]; level++) {
      String down = "[0," + -(1 << level) + ",0]";
      String up = "[0," + (1 << level) + ",0]";
      boolean last = 2L << level >= d.shape()[1];
      Scope t =
          dev.scope()
              .bind("x", level == 0 ? d : spare[1 - level % 2])
              .bind("y", last ? d : spare[level % 2]);
      for (int i = 0; i < 6; i++) {
        t.bind("abcABC".substring(i, i + 1), bands.get((i + 3 * level) % 6));
      }
      t.array("p", DType.FLOAT64, d.shape());
      t.array("q", DType.FLOAT64, d.shape());
      t.formula(
              "p = -a / b<; q = -c / b>; A = p * a<; C = q * c>; B = b + p * c< + q * a>"
                  .replace("<", down)
                  .replace(">", up))
          .run();
      calls.add(
          t.formula("y = (x + p * x" + down + " + q * x" + up + ")" + (last ? " / B" : ""))::run);
    }
  }

  @Override
  public Recording recordStep() {
    return s.device().record(() -> calls.forEach(Runnable::run));
  }

  @Override
  public DeviceArray state() {
    return temperature;
  }

  /** The heat that crosses, over what conduction alone would carry. */
  public double nusselt() {
    DeviceArray nusselt = s.array("Nu", DType.FLOAT64);
    s.formula("Nu = 1 + sum(re(I*k * psi * conj(th)) * dz) / kappa").run();
    return nusselt.getDouble();
  }
}
