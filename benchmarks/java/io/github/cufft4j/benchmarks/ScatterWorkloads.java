package io.github.cufft4j.benchmarks;

import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Nufft;
import io.github.cufft4j.Recording;
import io.github.cufft4j.Scope;
import io.github.cufft4j.examples.Ewald;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Work on scattered points. */
final class ScatterWorkloads {
  private ScatterWorkloads() {}

  /**
   * Each call sets the points and transforms. Floats have a tolerance of 1e-4, and doubles of 1e-6.
   *
   * @param crowding the points fill one part in this many of the box
   */
  static Workload nufft(
      Device dev, boolean toModes, int rank, int side, int bits, int count, int crowding) {
    DType dtype = bits == 32 ? DType.COMPLEX64 : DType.COMPLEX128;
    double tolerance = bits == 32 ? 1e-4 : 1e-6;
    long[] shape = new long[rank];
    Arrays.fill(shape, side);
    Scope s = dev.scope().bind("extent", 2 * Math.PI * Math.pow(crowding, -1.0 / rank));
    DeviceArray[] points = new DeviceArray[rank];
    for (int a = 0; a < rank; a++) {
      points[a] = s.array("x" + a, bits == 32 ? DType.FLOAT32 : DType.FLOAT64, count);
      s.formula("x = extent * rand()").bind("x", points[a]).run();
    }
    DeviceArray values = s.array("values", dtype, count);
    DeviceArray modes = s.array("modes", dtype, shape);
    DeviceArray in = toModes ? values : modes;
    s.formula("z = complex(randn(), randn())").bind("z", in).run();
    Nufft nufft = dev.nufft(tolerance, shape);
    return new Workload(
        toModes
            ? () -> nufft.setPoints(points).toModes(values, modes)
            : () -> nufft.setPoints(points).toPoints(modes, values),
        () -> {
          // The first point, or the mode 1 on every axis, against its direct sum.
          String phase =
              IntStream.range(0, rank)
                  .mapToObj(a -> toModes ? "-x" + a : "+x%s.at(0) * mode(%s)".formatted(a, a))
                  .collect(Collectors.joining());
          s.array("direct", DType.COMPLEX128);
          s.formula("direct = sum(z * exp(I * (0%s)))".formatted(phase)).bind("z", in).run();
          DeviceArray miss = s.array("miss", DType.FLOAT64);
          s.formula(
                  "miss = abs(direct - %s)"
                      .formatted(
                          toModes ? "modes.at(1" + ", 1".repeat(rank - 1) + ")" : "values.at(0)"))
              .run();
          return miss.getDouble() < 5 * tolerance * Math.sqrt(2.0 * in.size());
        });
  }

  /** Shaken rock salt. The mesh keeps the sum of the forces only to its own accuracy. */
  static Workload ewald(Device dev, int side) {
    Ewald salt = Ewald.rockSalt(dev, side);
    Scope s = dev.scope().bind("x", salt.positions).bind("f", salt.forces);
    s.formula("x += 0.5 * rand()").run();
    Recording step = salt.recordLongRange();
    return new Workload(
        step::run,
        () -> {
          DeviceArray net = s.array("net", DType.FLOAT64);
          DeviceArray squares = s.array("squares", DType.FLOAT64);
          s.formula("net = sum(f); squares = sum(f * f)").run();
          return Math.abs(net.getDouble()) < 0.01 * Math.sqrt(squares.getDouble());
        });
  }
}
