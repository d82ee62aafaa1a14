package io.github.cufft4j.examples;

import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Fft;
import io.github.cufft4j.Formula;
import io.github.cufft4j.RealFft;
import io.github.cufft4j.Recording;
import io.github.cufft4j.Scope;
import java.util.List;
import java.util.stream.Stream;

/**
 * A pulse in the fibre of Dudley, Genty and Coen (2006), by the generalised nonlinear Schrodinger
 * equation. A step is one of RK4 in the interaction picture. Units are ps, m and W.
 */
public final class Supercontinuum implements Model {
  public static final double GAMMA = 0.11;
  public static final double PULSE_WIDTH = 0.0284;
  public static final double BETA_2 = -11.830e-3;
  public static final double CARRIER = 2 * Math.PI * 299792.458 / 835;
  private static final double[] BETA = {
    BETA_2,
    8.1038e-5,
    -9.5205e-8,
    2.0737e-10,
    -5.3943e-13,
    1.3486e-15,
    -2.5495e-18,
    3.0524e-21,
    -1.7140e-24
  };

  /** Each bin's angular frequency, less the carrier's. */
  public final DeviceArray frequencies;

  private final Scope s;
  private final DeviceArray spectrum;
  private final Runnable nonlinear;

  /** Unless {@code everyTerm}, there is no higher dispersion, Raman effect or self-steepening. */
  public Supercontinuum(
      Device dev, int n, double window, double step, double power, boolean everyTerm) {
    s =
        dev.scope()
            .bind("h", step)
            .bind("dT", window / n)
            .bind("power", power)
            .bind("t0", PULSE_WIDTH)
            .bind("gamma", GAMMA)
            .bind("fr", everyTerm ? 0.18 : 0)
            .bind("shock", everyTerm ? 1 / CARRIER : 0);
    Stream.of("half", "AI", "acc").forEach(name -> s.array(name, DType.COMPLEX128, n));
    spectrum = s.array("A", DType.COMPLEX128, n);
    frequencies = s.array("w", DType.FLOAT64, n);
    DeviceArray a = s.array("a", DType.COMPLEX128, n);
    DeviceArray response = s.array("R", DType.COMPLEX128, n / 2 + 1L);
    DeviceArray v = s.array("v", DType.FLOAT64, n);
    s.array("area", DType.FLOAT64);
    Fft fft = dev.fft(n);
    RealFft real = dev.realFft(n);
    // Optics has exp(-i w t), so w is minus the FFT's frequency.
    s.formula("w = -2*PI * mode(0) / (size(0) * dT)").run();
    Formula horner = s.formula("v = w / order * (beta + v)");
    for (int j = everyTerm ? BETA.length - 1 : 0; j >= 0; j--) {
      horner.bind("order", j + 2).bind("beta", BETA[j]).run();
    }
    s.formula("half = exp(I * h / 2 * w * v)").run();
    s.formula(
            "let t = mode(0) * dT; v = t < 0 ? 0 : exp(-t / 0.032) * sin(t / 0.0122); area = sum(v)")
        .run();
    real.forward(v, response);
    s.formula("R = 1 - fr + fr * R / area").run();
    s.formula("a = sqrt(power) / cosh(mode(0) * dT / t0)").run();
    fft.forward(a, spectrum);
    a.copyFrom(spectrum);
    Formula intensity = s.formula("v = abs2(a)");
    Formula kerr = s.formula("a *= v");
    nonlinear =
        () -> {
          fft.inverse(a);
          intensity.run();
          real.filter(v, response);
          kerr.run();
          fft.forward(a);
        };
  }

  @Override
  public Recording recordStep() {
    List<Formula> stages =
        Stream.of(
                "AI = half * A; acc = AI + half * k / 6; a = AI + half * k / 2",
                "acc += k / 3; a = AI + k / 2",
                "acc += k / 3; a = half * (AI + k)",
                "A = half * acc + k / 6; a = A")
            .map(stage -> s.formula("let k = I * h * gamma * (1 + shock * w) * a; " + stage))
            .toList();
    return s.device()
        .record(
            () ->
                stages.forEach(
                    stage -> {
                      nonlinear.run();
                      stage.run();
                    }));
  }

  @Override
  public DeviceArray state() {
    return spectrum;
  }
}
