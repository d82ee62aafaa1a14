package io.github.cufft4j.examples;

import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Formula;
import io.github.cufft4j.RealFft;
import io.github.cufft4j.Recording;
import io.github.cufft4j.Scope;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The elastic response of a periodic composite of two phases. A step is one of conjugate gradients.
 * Strains are in Mandel's order, xx yy zz yz xz xy, and the first phase has both moduli 1.
 */
public final class Homogenisation implements Model {
  /** A ball in the middle of the cell. */
  public static final String BALL =
      "hypot(hypot(index(0) - n/2, index(1) - n/2), index(2) - n/2) < 0.35 * n";

  // Keeps the part that is the strain of a periodic displacement, with no mean and no Nyquist mode.
  private static final String PROJECT =
      """
      let x = mode(0); let y = mode(1); let z = index(2); let k2 = x*x + y*y + z*z; let h = sqrt(0.5)
      let w = k2 == 0 || 2 * max(max(abs(x), abs(y)), z) == n ? 0 : 1 / k2
      let a = w * (t0*x + h*t5*y + h*t4*z); let b = w * (h*t5*x + t1*y + h*t3*z); let c = w * (h*t4*x + h*t3*y + t2*z)
      let d = w * (a*x + b*y + c*z) / 2
      let ux = a - d*x; let uy = b - d*y; let uz = c - d*z
      t0 = 2*x*ux; t1 = 2*y*uy; t2 = 2*z*uz
      t3 = 2*h * (y*uz + z*uy); t4 = 2*h * (x*uz + z*ux); t5 = 2*h * (x*uy + y*ux)""";

  /** 1 in the second phase. */
  public final DeviceArray phase;

  /** Set when the residual has fallen by 1e10. */
  public final DeviceArray done;

  private final Scope s;
  private final DeviceArray strain;
  private final Runnable apply;

  /**
   * {@code inclusion} is a formula's test for the second phase, and {@code load} the mean strain.
   */
  public Homogenisation(
      Device dev, int n, String inclusion, double bulk, double shear, double... load) {
    s = dev.scope().bind("n", n).bind("K1", bulk).bind("G1", shear);
    s.array("C", DType.FLOAT64, 6, 6, n, n, n);
    s.array("load", DType.FLOAT64, 6, 1, 1, 1).copyFrom(load);
    Stream.of("r", "p").forEach(name -> s.array(name, DType.FLOAT64, 6, n, n, n));
    Stream.of("rr", "old", "pq", "goal").forEach(name -> s.array(name, DType.FLOAT64));
    phase = s.array("phase", DType.FLOAT64, n, n, n);
    strain = s.array("strain", DType.FLOAT64, 6, n, n, n);
    done = s.array("done", DType.FLOAT64);
    DeviceArray q = s.array("q", DType.FLOAT64, 6, n, n, n);
    DeviceArray t = dev.array(DType.COMPLEX128, 6, n, n, n / 2 + 1L);
    IntStream.range(0, 6).forEach(c -> s.bind("t" + c, t.slice(c)));
    RealFft fft = dev.realFft(6, n, n, n).axes(1, 2, 3);
    Formula hooke = s.formula("q = sum(C * p, 1)");
    Formula project = s.formula(PROJECT);
    apply =
        () -> {
          hooke.run();
          fft.forward(q, t);
          project.run();
          fft.inverseDestroying(t, q);
        };
    s.formula("phase = " + inclusion).run();
    s.formula(
            """
        let K = phase ? K1 : 1; let G = phase ? G1 : 1
        C = (index(0) < 3 && index(1) < 3) * (K - 2*G/3) + (index(0) == index(1)) * 2*G""")
        .run();
    s.formula("strain = load; p = load").run();
    apply.run();
    s.formula("r = -q; p = r; rr = sum(r * r)").run();
    s.formula("goal = 1e-20 * rr").run();
  }

  @Override
  public Recording recordStep() {
    List<Formula> descent =
        Stream.of(
                "pq = sum(p * q)",
                "old = rr",
                "strain += old / pq * p; r -= old / pq * q; rr = sum(r * r)",
                "p = r + rr / old * p",
                "done = rr <= goal")
            .map(s::formula)
            .toList();
    return s.device()
        .record(
            () -> {
              apply.run();
              descent.forEach(Formula::run);
            });
  }

  @Override
  public DeviceArray state() {
    return strain;
  }

  public double[] meanStress() {
    DeviceArray stress = s.array("stress", DType.FLOAT64, 6);
    s.formula("q = sum(C * strain, 1)").run();
    s.formula("stress = mean(q, 1, 2, 3)").run();
    return stress.toDoubleArray();
  }
}
