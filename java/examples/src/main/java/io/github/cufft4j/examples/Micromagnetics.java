package io.github.cufft4j.examples;

import io.github.cufft4j.Boundary;
import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Formula;
import io.github.cufft4j.HostData;
import io.github.cufft4j.RealFft;
import io.github.cufft4j.Recording;
import io.github.cufft4j.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A permalloy film that a field reverses, as in muMAG's standard problem 4, in floats. A step is
 * one of adaptive Dormand-Prince. Lengths are in nm, times in ns and fields in T.
 */
public final class Micromagnetics implements Model {
  private static final double SATURATION = 8e5;
  private static final double CELL = 500.0 / 128;
  private static final double THICKNESS = 3;
  private static final double[][] STAGES = {
    {1 / 5.},
    {3 / 40., 9 / 40.},
    {44 / 45., -56 / 15., 32 / 9.},
    {19372 / 6561., -25360 / 2187., 64448 / 6561., -212 / 729.},
    {9017 / 3168., -355 / 33., 46732 / 5247., 49 / 176., -5103 / 18656.},
    {35 / 384., 0, 500 / 1113., 125 / 192., -2187 / 6784., 11 / 84.}
  };
  private static final double[] ERROR = {
    71 / 57600., 0, -71 / 16695., 71 / 1920., -17253 / 339200., 22 / 525., -1 / 40.
  };

  /** The mean magnetisation along x and y. */
  public final DeviceArray mean;

  public final DeviceArray time;

  /** Set when the mean along x has turned negative. */
  public final DeviceArray done;

  private final Scope s;
  private final DeviceArray accepted;
  private final Runnable demagnetise;

  public Micromagnetics(Device dev, int ny, int nx) {
    s =
        dev.scope()
            .bind("gamma", 175.95)
            .bind("tol", 1e-5)
            .bind("stiff", 2 * 13e-12 / SATURATION / (CELL * CELL * 1e-18));
    Stream.of("h", "err", "ok").forEach(name -> s.array(name, DType.FLOAT64));
    time = s.array("t", DType.FLOAT64);
    done = s.array("done", DType.FLOAT64);
    mean = dev.array(DType.FLOAT64, 2);
    s.bind("avx", mean.slice(0)).bind("avy", mean.slice(1));
    accepted = vector("o", DType.FLOAT32, ny, nx);
    IntStream.range(0, 7).forEach(i -> vector("k" + i, DType.FLOAT32, ny, nx));
    DeviceArray m = vector("m", DType.FLOAT32, ny, nx);
    DeviceArray padded = dev.array(DType.FLOAT32, 3, 2L * ny, 2L * nx);
    DeviceArray field = vector("d", DType.FLOAT32, 2 * ny, 2 * nx);
    DeviceArray spectrum = vector("s", DType.COMPLEX64, 2 * ny, nx + 1);
    DeviceArray tensor = dev.array(DType.COMPLEX64, 4, 2L * ny, nx + 1L);
    dev.realFft(4, 2L * ny, 2L * nx)
        .axes(1, 2)
        .forward(HostData.of(DemagTensor.of(ny, nx, CELL, THICKNESS, -1e-7 * SATURATION)), tensor);
    // It is real by symmetry, and a single layer has no xz and yz.
    DeviceArray n = tensor.convert(DType.FLOAT32);
    s.bind("nxx", n.slice(0))
        .bind("nyy", n.slice(1))
        .bind("nzz", n.slice(2))
        .bind("nxy", n.slice(3));
    RealFft fft = dev.realFft(padded.shape()).axes(1, 2);
    Formula multiply = s.formula("let a = sx; sx = nxx*a + nxy*sy; sy = nxy*a + nyy*sy; sz *= nzz");
    demagnetise =
        () -> {
          m.copyBlockInto(padded, new long[3], new long[3], m.shape());
          fft.forward(padded, spectrum);
          multiply.run();
          fft.inverseDestroying(spectrum, field);
        };
    s.formula("ox = 1 / sqrt(1.01); oy = 0.1 / sqrt(1.01)").run();
  }

  private DeviceArray vector(String name, DType type, int rows, int columns) {
    DeviceArray stack = s.device().array(type, 3, rows, columns);
    IntStream.range(0, 3).forEach(c -> s.bind(name + "xyz".charAt(c), stack.slice(c)));
    return stack;
  }

  private static String xyz(String line) {
    return line.replace('#', 'x')
        + "\n"
        + line.replace('#', 'y')
        + "\n"
        + line.replace('#', 'z')
        + "\n";
  }

  private static String combination(double[] weights) {
    return IntStream.range(0, weights.length)
        .filter(j -> weights[j] != 0)
        .mapToObj(j -> weights[j] + " * k" + j + "#")
        .collect(Collectors.joining(" + "));
  }

  private Runnable torque(int stage) {
    Formula landauLifshitz =
        s.formula(
                xyz(
                        "let b# = B# + d#.at(index(0), index(1)) + stiff * (m#[1,0] + m#[-1,0] + m#[0,1] + m#[0,-1] - 4*m#)")
                    + "let px = my*bz - mz*by; let py = mz*bx - mx*bz; let pz = mx*by - my*bx\n"
                    + "let qx = my*pz - mz*py; let qy = mz*px - mx*pz; let qz = mx*py - my*px\n"
                    + xyz("k" + stage + "# = -gamma / (1 + alpha*alpha) * (precess*p# + alpha*q#)"))
            .boundary(Boundary.EDGE);
    return () -> {
      demagnetise.run();
      landauLifshitz.run();
    };
  }

  private Recording start() {
    s.formula(xyz("m# = o#")).run();
    s.formula("t = 0; h = 1e-4; done = 0").run();
    torque(0).run();
    List<Runnable> calls = new ArrayList<>();
    for (int i = 0; i < STAGES.length; i++) {
      calls.add(
          s.formula(
                  xyz("let v# = o# + h * (" + combination(STAGES[i]) + ")")
                      + "let r = 1 / sqrt(vx*vx + vy*vy + vz*vz)\n"
                      + xyz("m# = v# * r"))
              ::run);
      calls.add(torque(i + 1));
    }
    Stream.of(
            xyz("let e# = " + combination(ERROR)) + "err = h * sqrt(maxOf(ex*ex + ey*ey + ez*ez))",
            "ok = err < tol; t += ok * h; h *= clamp(0.8 * pow(tol / err, 0.2), 0.5, 2)",
            xyz("o# = ok ? m# : o#; k0# = ok ? k6# : k0#"),
            "avx = mean(ox); avy = mean(oy)",
            "done = t >= end || avx < 0")
        .forEach(text -> calls.add(s.formula(text)::run));
    return s.device().record(() -> calls.forEach(Runnable::run));
  }

  /** Finds the S state, from a rough one, with no field and no precession. */
  public void relax() {
    s.formula("let a = exp(-min(index(1), size(1) - 1 - index(1)) / 8); ox = cos(a); oy = sin(a)")
        .run();
    s.bind("alpha", 1).bind("precess", 0).bind("Bx", 0).bind("By", 0).bind("Bz", 0).bind("end", 2);
    start().runUntil(done, 100_000);
  }

  @Override
  public Recording recordStep() {
    s.bind("alpha", 0.02)
        .bind("precess", 1)
        .bind("Bx", -24.6e-3)
        .bind("By", 4.3e-3)
        .bind("Bz", 0)
        .bind("end", 1);
    return start();
  }

  @Override
  public DeviceArray state() {
    return accepted;
  }
}
