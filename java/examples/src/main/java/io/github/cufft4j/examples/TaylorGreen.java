package io.github.cufft4j.examples;

import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Formula;
import io.github.cufft4j.Norm;
import io.github.cufft4j.RealFft;
import io.github.cufft4j.Recording;
import io.github.cufft4j.Scope;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;

/**
 * The Taylor-Green vortex: incompressible flow in a periodic cube of side 2 pi, in rotational form
 * with the 2/3 rule and RK4. Arguments: size, the time to reach, the PNG of the spectrum to write.
 */
public final class TaylorGreen {
  private static final double DT = 0.01;

  // Axis 2 is the halved one, so its modes are its indices.
  private static final String WAVENUMBERS =
      "let kx = mode(0); let ky = mode(1); let kz = index(2); let k2 = kx*kx + ky*ky + kz*kz\n";

  // The pressure takes from the product u x curl u all that lies along k.
  private static final String SLOPE =
      """
      let kept = max(abs(kx), max(abs(ky), kz)) < 2 / 3 * (size(0) / 2 + 1)
      let p = k2 == 0 ? 0 : (kx * nx + ky * ny + kz * nz) / k2
      let dx = kept * (nx - kx * p) / pow(size(0), 3) - nu * k2 * vx
      let dy = kept * (ny - ky * p) / pow(size(0), 3) - nu * k2 * vy
      let dz = kept * (nz - kz * p) / pow(size(0), 3) - nu * k2 * vz
      sx += weight * dx; sy += weight * dy; sz += weight * dz
      """;

  // The inverse transform destroys a and b, which are the stage's velocity v and its curl.
  private static final String CURL =
      """
      ax = vx; ay = vy; az = vz
      bx = I * (ky * vz - kz * vy); by = I * (kz * vx - kx * vz); bz = I * (kx * vy - ky * vx)
      """;

  // A mode inside the halved axis stands for its mirror image too.
  private static final String MEASURE =
      """
      let share = kz == 0 || 2 * kz == size(0) ? 0.5 : 1
      let e = share * (abs2(ux) + abs2(uy) + abs2(uz))
      shells.at(rint(sqrt(k2))) += e
      energy = sum(e); enstrophy = sum(k2 * e)
      """;

  private final Scope scope;
  private final int size;
  private final Recording step;
  private final DeviceArray done;

  /** The means of |u|^2 / 2 and |curl u|^2 / 2, and the first by the nearest whole wavenumber. */
  public record Measures(double energy, double enstrophy, DeviceArray spectrum) {}

  public TaylorGreen(Device dev, int size, double viscosity) {
    this.size = size;
    scope = dev.scope().bind("nu", viscosity).bind("dt", DT);
    DeviceArray velocity = vectors(DType.COMPLEX128, "u");
    vectors(DType.COMPLEX128, "v", "s");
    DeviceArray spectra = vectors(DType.COMPLEX128, "a", "b");
    DeviceArray product = vectors(DType.COMPLEX128, "n");
    DeviceArray onGrid = vectors(DType.FLOAT64, "g", "w");
    DeviceArray firstThree = onGrid.slice(0, 3);
    scope.array("t", DType.FLOAT64);
    scope.array("end", DType.FLOAT64);
    done = scope.array("done", DType.FLOAT64);
    RealFft three = dev.realFft(3, size, size, size).axes(1, 2, 3);
    RealFft six = dev.realFft(6, size, size, size).axes(1, 2, 3).norm(Norm.NONE);

    scope
        .formula(
            """
            let h = 2 * PI / size(0); let x = h * index(0); let y = h * index(1); let z = h * index(2)
            gx = sin(x) * cos(y) * cos(z); gy = -cos(x) * sin(y) * cos(z)
            """)
        .run();
    three.norm(Norm.FORWARD).forward(firstThree, velocity);
    withCurl("sx = ux; sy = uy; vx = ux; vy = uy; vz = 0").run();

    Formula cross =
        scope.formula(
            "let x = gy * wz - gz * wy; let y = gz * wx - gx * wz; gz = gx * wy - gy * wx; gx = x; gy = y");
    Formula middle =
        withCurl(SLOPE + "vx = ux + ahead * dx; vy = uy + ahead * dy; vz = uz + ahead * dz");
    Formula last = withCurl(SLOPE + "ux = sx; uy = sy; uz = sz; vx = sx; vy = sy; vz = sz");
    Formula clock = scope.formula("t += dt; done = t > end - dt / 2");
    step =
        dev.record(
            () -> {
              for (int i = 0; i < 4; i++) {
                six.inverseDestroying(spectra, onGrid);
                cross.run();
                three.forward(firstThree, product);
                scope
                    .bind("weight", i % 3 == 0 ? DT / 6 : DT / 3)
                    .bind("ahead", i < 2 ? DT / 2 : DT);
                (i < 3 ? middle : last).run();
              }
              clock.run();
            });
  }

  /** Three components for each name, as slices of one array that one call can transform. */
  private DeviceArray vectors(DType dtype, String... names) {
    DeviceArray stack =
        scope
            .device()
            .array(dtype, 3L * names.length, size, size, dtype.isComplex() ? size / 2 + 1 : size);
    for (int i = 0; i < 3 * names.length; i++) {
      scope.bind(names[i / 3] + "xyz".charAt(i % 3), stack.slice(i));
    }
    return stack;
  }

  private Formula withCurl(String update) {
    return scope.formula(WAVENUMBERS + update + "\n" + CURL);
  }

  /** Makes at least one step, and returns how many it took to reach this time. */
  public long advanceTo(double time) {
    scope.formula("end = time").bind("time", time).run();
    return step.runUntil(done, Long.MAX_VALUE);
  }

  public Measures measure() {
    DeviceArray shells = scope.array("shells", DType.FLOAT64, size);
    DeviceArray energy = scope.array("energy", DType.FLOAT64);
    DeviceArray enstrophy = scope.array("enstrophy", DType.FLOAT64);
    scope.formula(WAVENUMBERS + MEASURE).run();
    return new Measures(energy.getDouble(), enstrophy.getDouble(), shells);
  }

  public static void main(String[] args) throws IOException {
    int size = args.length > 0 ? Integer.parseInt(args[0]) : 32;
    double time = args.length > 1 ? Double.parseDouble(args[1]) : 4;
    try (Device dev = Device.open()) {
      TaylorGreen flow = new TaylorGreen(dev, size, 0.000625);
      long steps = flow.advanceTo(time);
      Measures end = flow.measure();
      System.out.printf(
          Locale.ROOT,
          "After %d steps: energy %.12f, enstrophy %.12f%n",
          steps,
          end.energy(),
          end.enstrophy());
      SpectrumChart.write(
          end.spectrum().toDoubleArray(), Path.of(args.length > 2 ? args[2] : "spectrum.png"));
    }
  }
}
