package io.github.cufft4j.benchmarks;

import io.github.cufft4j.Axis;
import io.github.cufft4j.Convolution;
import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Eigenpair;
import io.github.cufft4j.Formula;
import io.github.cufft4j.Interpolation;
import io.github.cufft4j.Interpolator;
import io.github.cufft4j.Matrix;
import io.github.cufft4j.examples.Vorticity;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** Work on device arrays, named as in benchmarks/cupy_baselines.py. */
record Workload(Runnable call, BooleanSupplier isRight) {
  static final int POWER_ITERATIONS = 1000;

  static Workload named(Device dev, String name) {
    List<String> words = List.of(name.split(":"));
    int[] n = words.stream().skip(1).mapToInt(Integer::parseInt).toArray();
    return switch (words.get(0)) {
      case "convolution" -> convolution(dev, n[0], n[1], n[2]);
      case "lookup", "call" -> lookup(dev, n[0], words.get(0).equals("call"));
      case "bins" ->
          ModelWorkloads.bins(dev, n[0], n[1], n[2] == 32 ? DType.FLOAT32 : DType.FLOAT64);
      case "frames" -> ModelWorkloads.frames(dev, n[0]);
      case "curve" -> ModelWorkloads.curve(dev, n[0] == 1);
      case "steps" -> ModelWorkloads.steps(dev, n[0], n[1] == 1);
      case "update" -> ModelWorkloads.update(dev, n[0], n[1], n[2]);
      case "transpose" -> ModelWorkloads.transpose(dev, n);
      case "sum" -> ModelWorkloads.sum(dev, n[0], n[1]);
      case "product" -> product(dev, n[0], n[1], n[2] == 1);
      case "dct", "dst" ->
          SolverWorkloads.trig(
              dev, words.get(0).equals("dst"), n[0], n[1], Arrays.copyOfRange(n, 2, n.length));
      case "sparse" -> SolverWorkloads.sparse(dev, n[0], n[1], n[2]);
      case "complex" -> SolverWorkloads.complexProduct(dev, n[0], n[1] == 1);
      case "toModes", "toPoints" ->
          ScatterWorkloads.nufft(
              dev, words.get(0).equals("toModes"), n[0], n[1], n[2], 1 << n[3], n[4]);
      case "ewald" -> ScatterWorkloads.ewald(dev, n[0]);
      case "power" -> power(dev, n[0]);
      case "turbulence" -> turbulence(dev, n[0]);
      case "copy", "axpy", "squares" -> streaming(dev, words.get(0), n[0]);
      default -> throw new IllegalArgumentException("no workload " + name);
    };
  }

  static double[] random(long count, int seed) {
    return new SplittableRandom(seed).doubles(count).toArray();
  }

  static DeviceArray randomArray(Device dev, DType dtype, long... shape) {
    DeviceArray array = dev.array(dtype, shape);
    dev.formula(dtype.isComplex() ? "x = complex(rand(), rand())" : "x = rand()")
        .bind("x", array)
        .run();
    return array;
  }

  static boolean close(double got, double expected) {
    return Math.abs(got - expected) <= 1e-9 * Math.abs(expected);
  }

  static double entry(DeviceArray array, long index) {
    return array.reshape(-1).getDouble(index);
  }

  private static Workload convolution(Device dev, int rank, int length, int taps) {
    int height = rank == 1 ? 1 : length;
    int tapRows = rank == 1 ? 1 : taps;
    double[] x = random((long) height * length, 1);
    double[] kernel = random((long) tapRows * taps, 2);
    DeviceArray in = dev.array(DType.FLOAT64, height, length).copyFrom(x);
    DeviceArray out = dev.array(DType.FLOAT64, height, length);
    Convolution convolution =
        dev.convolution(dev.array(DType.FLOAT64, tapRows, taps).copyFrom(kernel), height, length);
    int last = x.length - 1;
    double corner =
        IntStream.range(0, kernel.length)
            .mapToDouble(j -> kernel[j] * x[last - j / taps * length - j % taps])
            .sum();
    return new Workload(
        () -> convolution.convolve(in, out),
        () -> close(entry(out, last - tapRows / 2 * length - taps / 2), corner));
  }

  /** Both methods reproduce the table's bilinear function. */
  private static Workload lookup(Device dev, int order, boolean inFormula) {
    int count = 1 << 24;
    double[] values =
        IntStream.range(0, 1 << 20)
            .mapToDouble(i -> (1 + (i >> 10) / 1023.0) * (2 + (i & 1023) / 1023.0))
            .toArray();
    Axis axis = Axis.uniform(0, 1, 1024);
    Interpolator table =
        dev.interpolator(
            order == 1 ? Interpolation.LINEAR : Interpolation.CUBIC, values, axis, axis);
    DeviceArray y = dev.array(DType.FLOAT64, count).copyFrom(random(count, 1));
    DeviceArray x = dev.array(DType.FLOAT64, count).copyFrom(random(count, 2));
    DeviceArray out = dev.array(DType.FLOAT64, count);
    Formula call =
        dev.scope()
            .bind("f", table)
            .bind("out", out)
            .bind("y", y)
            .bind("x", x)
            .formula("out = f(y, x)");
    return new Workload(
        inFormula ? call::run : () -> table.atInto(out, y, x),
        () -> close(entry(out, count - 1), (1 + entry(y, count - 1)) * (2 + entry(x, count - 1))));
  }

  /** The matrix repeats 64 random rows, which spares the host 2 GiB. */
  private static Workload product(Device dev, int rows, int columns, boolean transposed) {
    double[][] distinct =
        IntStream.range(0, 64).mapToObj(seed -> random(columns, seed)).toArray(double[][]::new);
    double[][] entries = new double[rows][];
    Arrays.setAll(entries, row -> distinct[row % 64]);
    Matrix matrix = dev.matrix(entries);
    double[] vector = random(transposed ? rows : columns, 99);
    DeviceArray x = dev.array(DType.FLOAT64, vector.length).copyFrom(vector);
    DeviceArray y = dev.array(DType.FLOAT64, transposed ? columns : rows);
    double last =
        IntStream.range(0, vector.length)
            .mapToDouble(
                j -> vector[j] * (transposed ? entries[j][columns - 1] : entries[rows - 1][j]))
            .sum();
    return new Workload(
        transposed ? () -> matrix.multiplyTransposed(x, y) : () -> matrix.multiply(x, y),
        () -> close(entry(y, y.size() - 1), last));
  }

  /** Whether 16 steps of the 256 x 256 vortex gave the known vorticity. */
  static boolean isKnownVortex(double[] z) {
    return Math.abs(z[150 * 256 + 140] - 20.0717352230) < 1e-6;
  }

  /** Only viscosity changes the mean of z^2, and slowly. */
  static boolean hasDecayed(double[] start, double[] z) {
    double left =
        Arrays.stream(z).map(value -> value * value).sum()
            / Arrays.stream(start).map(value -> value * value).sum();
    return left > 0.5 && left < 1;
  }

  private static Workload turbulence(Device dev, int n) {
    Vorticity flow = Vorticity.vortex(dev, n);
    double[] start = flow.vorticity();
    return new Workload(
        () -> flow.advance(1),
        () -> {
          Vorticity known = Vorticity.vortex(dev, 256);
          known.advance(16);
          return isKnownVortex(known.vorticity()) && hasDecayed(start, flow.vorticity());
        });
  }

  private static Workload streaming(Device dev, String kind, int count) {
    DeviceArray x = dev.array(DType.FLOAT64, count);
    DeviceArray y = dev.array(DType.FLOAT64, count);
    DeviceArray s = dev.array(DType.FLOAT64);
    dev.formula("x = 1 + index(0) / size(0); y = rand()").bind("x", x).bind("y", y).run();
    if (kind.equals("copy")) {
      return new Workload(() -> y.copyFrom(x), () -> close(entry(y, count / 2), 1.5));
    }
    if (kind.equals("squares")) {
      Formula squares = dev.formula("s = sum(abs2(x))").bind("s", s).bind("x", x);
      return new Workload(
          squares::run, () -> close(entry(s, 0), count * 7.0 / 3 - 1.5 + 1 / (6.0 * count)));
    }
    Formula axpy = dev.formula("y = a*x + y").bind("a", 2).bind("x", x).bind("y", y);
    return new Workload(
        axpy::run,
        () -> {
          double before = entry(y, count / 2);
          axpy.run();
          return close(entry(y, count / 2), before + 3);
        });
  }

  /** A tolerance of 0 is never met, so each call makes all its iterations. */
  private static Workload power(Device dev, int size) {
    double[] entries = random((long) size * size, 1);
    Matrix matrix = dev.matrix(entries, size, size);
    Runnable call = () -> matrix.dominantEigenpair(0, POWER_ITERATIONS);
    return new Workload(
        call,
        () -> {
          Eigenpair pair = matrix.dominantEigenpair(0, POWER_ITERATIONS);
          double[] v = pair.vector();
          return pair.iterations() == POWER_ITERATIONS
              && close(
                  IntStream.range(0, size).mapToDouble(j -> entries[j] * v[j]).sum(),
                  pair.value() * v[0]);
        });
  }
}
