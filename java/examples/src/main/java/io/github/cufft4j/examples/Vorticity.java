package io.github.cufft4j.examples;

import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Fft;
import io.github.cufft4j.Formula;
import io.github.cufft4j.Norm;
import io.github.cufft4j.RealFft;
import io.github.cufft4j.Recording;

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
  private final int n;
  private final double side;
  private final RealFft fft;
  private final DeviceArray field;
  private final DeviceArray z;
  private final DeviceArray stage;
  private final DeviceArray total;
  private final DeviceArray force;
  private final DeviceArray gradients;
  private final Recording step;

  private Vorticity(Device dev, int n, double side, double dt, double damping, boolean forced) {
    this.dev = dev;
    this.n = n;
    this.side = side;
    fft = dev.realFft(n, n);
    field = dev.array(DType.FLOAT64, n, n);
    z = spectrum();
    stage = spectrum();
    total = spectrum();
    force = forced ? spectrum() : dev.array(DType.FLOAT64);
    gradients = dev.array(DType.COMPLEX128, 4, n, n / 2 + 1);
    double nu = damping / (dt * Math.pow(2 * Math.pow(Math.PI * n / side, 2), 2));
    Runnable rungeKutta = rungeKutta(dt, nu);
    Runnable stir = forced ? stirring(dt) : () -> {};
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
    dev.formula(
            """
        let x = index(1) / size(1) - 0.5
        let y = index(0) / size(0) - 0.5
        psi = -0.25 * exp(-(4*x*x + y*y) / 0.045)
        """)
        .bind("psi", flow.field)
        .run();
    flow.fft.forward(flow.field, flow.z);
    flow.withGradients("z *= -k2; total = z; w = z").run();
    return flow;
  }

  /** Fluid at rest, stirred at random around wavenumber 4. */
  public static Vorticity forced(Device dev, int n) {
    return new Vorticity(dev, n, 2 * Math.PI, 1.28 / n, 0.5, true);
  }

  public void advance(long steps) {
    step.run(steps);
  }

  /** Returns the vorticity at x = i/n, y = j/n in entry j*n + i. */
  public double[] vorticity() {
    fft.inverse(z, field);
    return field.toDoubleArray();
  }

  private DeviceArray spectrum() {
    return dev.array(DType.COMPLEX128, n, n / 2 + 1);
  }

  /** An update that sets w, the next stage's state, fused with the gradients of that state. */
  private Formula withGradients(String update) {
    return dev.formula(WAVENUMBERS + update + "\n" + GRADIENTS)
        .bind("unit", 2 * Math.PI / side)
        .bind("z", z)
        .bind("w", stage)
        .bind("total", total)
        .bind("psiX", gradients.slice(0))
        .bind("psiY", gradients.slice(1))
        .bind("zX", gradients.slice(2))
        .bind("zY", gradients.slice(3));
  }

  private Runnable rungeKutta(double dt, double nu) {
    DeviceArray onGrid = dev.array(DType.FLOAT64, 4, n, n);
    DeviceArray advection = spectrum();
    RealFft batch = dev.realFft(4, n, n).axes(1, 2).norm(Norm.NONE);
    Formula product =
        dev.formula("advection = psiY * zX - psiX * zY")
            .bind("advection", field)
            .bind("psiX", onGrid.slice(0))
            .bind("psiY", onGrid.slice(1))
            .bind("zX", onGrid.slice(2))
            .bind("zY", onGrid.slice(3));
    String slope = "let slope = advection - nu * k2 * k2 * w\n";
    Formula middle = withGradients(slope + "total += weight * slope; w = z + ahead * slope");
    Formula last =
        withGradients(slope + "z = total + dt * (slope / 6 + force); total = z; w = z")
            .bind("dt", dt)
            .bind("force", force);
    return () -> {
      for (int i = 0; i < 4; i++) {
        batch.inverseDestroying(gradients, onGrid);
        product.run();
        fft.forward(field, advection);
        Formula update =
            i == 3
                ? last
                : middle
                    .bind("weight", i == 0 ? dt / 6 : dt / 3)
                    .bind("ahead", i < 2 ? dt / 2 : dt);
        update.bind("advection", advection).bind("nu", nu).run();
      }
    };
  }

  /** Sets the first force, and returns the step that lets it drift. */
  private Runnable stirring(double dt) {
    DeviceArray weights = dev.array(DType.FLOAT64, n, n);
    DeviceArray squares = dev.array(DType.FLOAT64);
    dev.formula(
            "weights = exp(-pow(hypot(mode(0), mode(1)) - 4, 2) / 2); squares = sum(weights * weights)")
        .bind("weights", weights)
        .bind("squares", squares)
        .run();

    DeviceArray noise = dev.array(DType.COMPLEX128, n, n);
    DeviceArray fresh = spectrum();
    Fft unscaled = dev.fft(n, n).norm(Norm.NONE);
    Formula draw =
        dev.formula("noise = complex(randn(), randn()) * weights / sqrt(squares)")
            .bind("noise", noise)
            .bind("weights", weights)
            .bind("squares", squares);
    Formula blend =
        dev.formula("force = a * force + sqrt(1 - a*a) * fresh")
            .bind("force", force)
            .bind("fresh", fresh);
    Runnable stir =
        () -> {
          draw.run();
          unscaled.inverse(noise);
          fft.forward(noise.convertInto(field), fresh);
          blend.run();
        };
    blend.bind("a", 0);
    stir.run();
    blend.bind("a", Math.exp(-dt));
    return stir;
  }
}
