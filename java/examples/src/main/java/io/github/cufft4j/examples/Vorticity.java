package io.github.cufft4j.examples;

import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Fft;
import io.github.cufft4j.Formula;
import io.github.cufft4j.Norm;
import io.github.cufft4j.RealFft;
import io.github.cufft4j.Recording;
import io.github.cufft4j.Scope;

/**
 * Two-dimensional flow on a doubly periodic square: dz/dt = psi_y z_x - psi_x z_y - nu
 * Laplacian^2(z), with z = Laplacian(psi). The state is spectral and the stepper is RK4. The two
 * problems are Chris Bretherton's, from NVIDIA's MATLAB plug-in example.
 */
public final class Vorticity {
  // Axis 0 is y. Axis 1 is x and is the halved one, so its modes are its indices.
  private static final String WAVENUMBERS =
      """
      let kx = unit * index(1)
      let ky = unit * mode(0)
      let k2 = kx*kx + ky*ky
      """;

  // The 1/n^2 of the inverse transform is applied here, which saves it a pass.
  private static final String GRADIENTS =
      """
      let dx = 2 * index(1) == size(0) ? 0 : I * kx / (size(0) * size(0))
      let dy = 2 * index(0) == size(0) ? 0 : I * ky / (size(0) * size(0))
      let psi = k2 == 0 ? 0 : -w / k2
      psiX = dx * psi; psiY = dy * psi; zX = dx * w; zY = dy * w
      """;

  private final Device dev;
  private final Scope scope;
  private final int n;
  private final RealFft fft;
  private final DeviceArray field;
  private final DeviceArray z;
  private final DeviceArray gradients;
  private final Runnable firstForce;
  private final Recording step;

  private Vorticity(Device dev, int n, double side, double dt, double damping, boolean forced) {
    this.dev = dev;
    this.n = n;
    scope = dev.scope().bind("unit", 2 * Math.PI / side).bind("dt", dt).bind("force", 0);
    fft = dev.realFft(n, n);
    field = scope.array("field", DType.FLOAT64, n, n);
    z = spectrum("z");
    spectrum("w");
    spectrum("total");
    gradients = stack(DType.COMPLEX128, n / 2 + 1, "psiX", "psiY", "zX", "zY");
    scope.bind("nu", damping / (dt * Math.pow(2 * Math.pow(Math.PI * n / side, 2), 2)));
    Runnable rungeKutta = rungeKutta(dt);
    Runnable stir = forced ? stirring() : () -> {};
    firstForce =
        () -> {
          scope.bind("memory", 0);
          stir.run();
          scope.bind("memory", Math.exp(-dt));
        };
    firstForce.run();
    step =
        dev.record(
            () -> {
              rungeKutta.run();
              stir.run();
            });
  }

  /** An elliptical vortex that winds itself up. */
  public static Vorticity vortex(Device dev, int n) {
    Vorticity flow = new Vorticity(dev, n, 1, 0.25 / n, 2, false);
    flow.scope
        .formula(
            """
        let x = index(1) / size(1) - 0.5
        let y = index(0) / size(0) - 0.5
        field = -0.25 * exp(-(4*x*x + y*y) / 0.045)
        """)
        .run();
    flow.fft.forward(flow.field, flow.z);
    flow.withGradients("z *= -k2; total = z; w = z").run();
    return flow;
  }

  /** Fluid at rest, stirred at random around wavenumber 4. */
  public static Vorticity forced(Device dev, int n) {
    return new Vorticity(dev, n, 2 * Math.PI, 1.28 / n, 0.5, true);
  }

  /** Brings the fluid to rest, and draws a new force if it is stirred. */
  public void restart() {
    withGradients("z = 0; total = 0; w = 0").run();
    firstForce.run();
  }

  public void advance(long steps) {
    step.run(steps);
  }

  /** Returns the vorticity at x = i/n, y = j/n in entry j*n + i. */
  public double[] vorticity() {
    fft.inverse(z, field);
    return field.toDoubleArray();
  }

  private DeviceArray spectrum(String name) {
    return scope.array(name, DType.COMPLEX128, n, n / 2 + 1);
  }

  /** One array, so that one call transforms it, whose slices have these names. */
  private DeviceArray stack(DType dtype, int columns, String... names) {
    DeviceArray stack = dev.array(dtype, names.length, n, columns);
    for (int i = 0; i < names.length; i++) {
      scope.bind(names[i], stack.slice(i));
    }
    return stack;
  }

  /** An update that sets w, the next stage's state, fused with the gradients of that state. */
  private Formula withGradients(String update) {
    return scope.formula(WAVENUMBERS + update + "\n" + GRADIENTS);
  }

  private Runnable rungeKutta(double dt) {
    DeviceArray onGrid = stack(DType.FLOAT64, n, "gridPsiX", "gridPsiY", "gridZX", "gridZY");
    DeviceArray advection = spectrum("advection");
    RealFft batch = dev.realFft(4, n, n).axes(1, 2).norm(Norm.NONE);
    Formula product = scope.formula("field = gridPsiY * gridZX - gridPsiX * gridZY");
    String slope = "let slope = advection - nu * k2 * k2 * w\n";
    Formula middle = withGradients(slope + "total += weight * slope; w = z + ahead * slope");
    Formula last = withGradients(slope + "z = total + dt * (slope / 6 + force); total = z; w = z");
    return () -> {
      for (int i = 0; i < 4; i++) {
        batch.inverseDestroying(gradients, onGrid);
        product.run();
        fft.forward(field, advection);
        scope.bind("weight", i == 0 ? dt / 6 : dt / 3).bind("ahead", i < 2 ? dt / 2 : dt);
        (i < 3 ? middle : last).run();
      }
    };
  }

  /** Returns the step that lets the force drift. */
  private Runnable stirring() {
    scope.array("weights", DType.FLOAT64, n, n);
    scope.array("squares", DType.FLOAT64);
    scope
        .formula(
            "weights = exp(-pow(hypot(mode(0), mode(1)) - 4, 2) / 2); squares = sum(weights * weights)")
        .run();

    DeviceArray noise = scope.array("noise", DType.COMPLEX128, n, n);
    DeviceArray fresh = spectrum("fresh");
    spectrum("force");
    Fft unscaled = dev.fft(n, n).norm(Norm.NONE);
    Formula draw = scope.formula("noise = complex(randn(), randn()) * weights / sqrt(squares)");
    Formula blend = scope.formula("force = memory * force + sqrt(1 - memory * memory) * fresh");
    return () -> {
      draw.run();
      unscaled.inverse(noise);
      fft.forward(noise.convertInto(field), fresh);
      blend.run();
    };
  }
}
