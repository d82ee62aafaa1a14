package io.github.cufft4j.examples;

import io.github.cufft4j.Boundary;
import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Fft;
import io.github.cufft4j.Formula;
import io.github.cufft4j.Nufft;
import io.github.cufft4j.Recording;
import io.github.cufft4j.Scope;
import java.util.List;
import java.util.stream.Stream;

/**
 * An MRI image from several coils' golden-angle radial samples, in floats. A step is one of
 * conjugate gradients, with the normal operator as a convolution on a grid of twice the size.
 */
public final class CgSense implements Model {
  private static final String SAMPLES =
      """
      let angle = floor(index(0) / (2 * n)) * PI * (sqrt(5) - 1) / 2; let k = PI * (index(0) % (2 * n) - n) / n
      ky = k * sin(angle); kx = k * cos(angle); weights = (abs(k) + 0.5 / n) / size(0)""";
  private static final String COILS =
      """
      let a = 2 * PI * index(0) / size(0); let v = index(1) / n - 0.5; let u = index(2) / n - 0.5
      maps = exp(-3 * (pow(v - 0.5 * sin(a), 2) + pow(u - 0.5 * cos(a), 2)) + I * (a + 2 * u * sin(a)))""";
  private static final String PHANTOM =
      """
      let v = index(0) / n - 0.5; let u = index(1) / n - 0.5
      truth = exp(-20 * (u * u + v * v) + I * u) + 0.5 * exp(-90 * (pow(u - 0.15, 2) + pow(v + 0.1, 2)))""";
  private static final double TOLERANCE = 1e-4;

  /** What was scanned. */
  public final DeviceArray truth;

  public final DeviceArray done;
  private final Scope s;
  private final DeviceArray image;
  private final DeviceArray images;
  private final DeviceArray transfer;

  public CgSense(Device dev, int coils, int n, int spokes) {
    long points = 2L * n * spokes;
    s = dev.scope().bind("n", n).bind("lambda", 1e-6);
    DeviceArray ky = s.array("ky", DType.FLOAT32, points);
    DeviceArray kx = s.array("kx", DType.FLOAT32, points);
    DeviceArray weights = s.array("weights", DType.COMPLEX64, points);
    DeviceArray data = s.array("data", DType.COMPLEX64, coils, points);
    s.array("maps", DType.COMPLEX64, coils, n, n);
    Stream.of("r", "p", "q").forEach(name -> s.array(name, DType.COMPLEX64, n, n));
    Stream.of("rr", "old", "pq", "first").forEach(name -> s.array(name, DType.FLOAT64));
    truth = s.array("truth", DType.COMPLEX64, n, n);
    image = s.array("x", DType.COMPLEX64, n, n);
    images = s.array("images", DType.COMPLEX64, coils, n, n);
    done = s.array("done", DType.FLOAT64);
    Stream.of(SAMPLES, COILS, PHANTOM, "images = maps * truth")
        .forEach(text -> s.formula(text).run());

    // The modes are in the FFT's order, and the image is centred.
    DeviceArray modes = dev.array(DType.COMPLEX64, coils, n, n);
    Nufft scanner = dev.nufft(TOLERANCE, n, n).setPoints(ky, kx);
    scanner.toPoints(images.ifftshiftInto(modes, 1, 2), data);
    s.formula("data *= weights").run();
    scanner.toModes(data, modes);
    modes.fftshiftInto(images, 1, 2);
    s.formula("r = sum(conj(maps) * images, 0)").run();
    s.formula("p = r; rr = sum(abs2(r)); first = sum(abs2(r))").run();

    DeviceArray kernel = dev.array(DType.COMPLEX64, 2L * n, 2L * n);
    dev.nufft(TOLERANCE, kernel.shape()).setPoints(ky, kx).toModes(weights, kernel);
    dev.fft(kernel.shape()).forward(kernel);
    transfer = kernel.convert(DType.FLOAT32);
  }

  @Override
  public Recording recordStep() {
    long side = transfer.shape()[0];
    DeviceArray padded = s.device().array(DType.COMPLEX64, images.shape()[0], side, side);
    Fft fft = s.device().fft(padded.shape()).axes(1, 2);
    Formula expand = s.formula("images = maps * p");
    List<Formula> descent =
        Stream.of(
                "q = sum(conj(maps) * images, 0) + lambda * p",
                "pq = sum(re(conj(p) * q))",
                "old = rr",
                "let alpha = old / (pq + 1e-30); x += alpha * p; r -= alpha * q; rr = sum(abs2(r))",
                "p = r + rr / (old + 1e-30) * p",
                "done = rr < 1e-9 * first")
            .map(s::formula)
            .toList();
    return s.device()
        .record(
            () -> {
              expand.run();
              fft.filter(images.padInto(padded, Boundary.ZERO, 0, 0, 0), transfer);
              padded.cropInto(images, 0, 0, 0);
              descent.forEach(Formula::run);
            });
  }

  @Override
  public DeviceArray state() {
    return image;
  }
}
