package io.github.cufft4j;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;

/**
 * Looks up points in a table, from {@link Device#interpolator}.
 *
 * <p>Results have the precision of the coordinates, and are complex if the table is. A stack of
 * tables gives a stack of results. A NaN coordinate gives NaN. By default a point outside the table
 * throws if its coordinates are Java data, and gives NaN if they are device arrays.
 *
 * <p>The option methods return a new interpolator that shares the table; closing any of them ends
 * them all.
 */
public final class Interpolator implements AutoCloseable {
  // OutsideRule in native/ops/interpolation/interpolate.h.
  private static final int DEFAULT = 0;
  private static final int THROW = 1;
  private static final int CLAMP = 2;
  private static final int FILL = 3;

  private record Table(byte[] spec, DeviceArray memory, int rank, long scalarsPerPoint) {}

  private final Table table;
  private final int outside;
  private final double fill;

  private Interpolator(Table table, int outside, double fill) {
    this.table = table;
    this.outside = outside;
    this.fill = fill;
  }

  static Interpolator of(Device device, Interpolation method, Data values, Axis[] given) {
    int code = Native.code(requireNonNull(method, "method"));
    Axis[] axes = requireNonNull(given, "axes").clone();
    double[][] packed =
        Arrays.stream(axes)
            .map(axis -> requireNonNull(axis, "axes").packed)
            .toArray(double[][]::new);
    DType dtype = HostChecks.checkAlive("values", values).typeGiven(false);
    boolean flat = values instanceof HostData host && host.depth == 1;
    long[] shape =
        flat ? Arrays.stream(axes).mapToLong(Axis::samples).toArray() : values.ownShape();
    byte[][] spec = new byte[1][];
    long handle = Native.tableMake(device, code, packed, Native.code(dtype), shape, values, spec);
    long scalars = (shape.length > axes.length ? shape[0] : 1) * dtype.parts();
    return new Interpolator(
        new Table(spec[0], DeviceArray.opaque(device, handle), axes.length, scalars),
        DEFAULT,
        Double.NaN);
  }

  /** Returns an interpolator that throws for a point outside. That makes each call wait. */
  public Interpolator throwOutside() {
    return new Interpolator(table, THROW, Double.NaN);
  }

  /** Returns an interpolator that moves a point outside to the nearest edge. */
  public Interpolator clampOutside() {
    return new Interpolator(table, CLAMP, Double.NaN);
  }

  /** Returns an interpolator that gives this value for a point outside. */
  public Interpolator fillOutside(double value) {
    return new Interpolator(table, FILL, value);
  }

  /** Returns the values at scattered points, given one array of coordinates for each axis. */
  public double[] at(double[]... coordinates) {
    HostData[] points = flat(coordinates);
    double[] out = new double[outputLength(points, false)];
    runUnlessEmpty(false, HostData.of(out), points);
    return out;
  }

  /** Returns the values at scattered points, given one array of coordinates for each axis. */
  public float[] at(float[]... coordinates) {
    HostData[] points = flat(coordinates);
    float[] out = new float[outputLength(points, false)];
    runUnlessEmpty(false, HostData.of(out), points);
    return out;
  }

  /** Returns the values on the grid that these coordinates span, with the last axis fastest. */
  public double[] onGrid(double[]... coordinates) {
    HostData[] points = flat(coordinates);
    double[] out = new double[outputLength(points, true)];
    runUnlessEmpty(true, HostData.of(out), points);
    return out;
  }

  /** Returns the values on the grid that these coordinates span, with the last axis fastest. */
  public float[] onGrid(float[]... coordinates) {
    HostData[] points = flat(coordinates);
    float[] out = new float[outputLength(points, true)];
    runUnlessEmpty(true, HostData.of(out), points);
    return out;
  }

  /** Looks up scattered points. All coordinates have one shape, which {@code out} has too. */
  public void atInto(Data out, Data... coordinates) {
    run(false, out, coordinates);
  }

  /** Looks up the grid that these coordinates span. {@code out} has one axis for each of them. */
  public void onGridInto(Data out, Data... coordinates) {
    run(true, out, coordinates);
  }

  /** Frees the table. */
  @Override
  public void close() {
    table.memory.close();
  }

  private void checkCount(Object[] coordinates) {
    if (requireNonNull(coordinates, "coordinates").length != table.rank) {
      throw new IllegalArgumentException(
          "coordinates: needed "
              + table.rank
              + " arrays, one for each axis, given "
              + coordinates.length);
    }
  }

  private HostData[] flat(Object[] coordinates) {
    checkCount(coordinates);
    HostData[] points = new HostData[table.rank];
    Arrays.setAll(points, axis -> HostData.flat(name(axis), coordinates[axis]));
    return points;
  }

  private int outputLength(HostData[] points, boolean onGrid) {
    if (!onGrid && Arrays.stream(points).anyMatch(axis -> axis.extent0 != points[0].extent0)) {
      return 0; // the look-up refuses them before a huge array is made
    }
    double length = (double) table.scalarsPerPoint; // three lengths could overflow a long
    for (int axis = 0; axis < (onGrid ? points.length : 1); axis++) {
      length *= points[axis].extent0;
    }
    return Shapes.javaLength((long) length);
  }

  private void runUnlessEmpty(boolean onGrid, HostData out, HostData[] points) {
    if (onGrid ? out.extent0 > 0 : Arrays.stream(points).anyMatch(axis -> axis.extent0 > 0)) {
      run(onGrid, out, points);
    }
  }

  private void run(boolean onGrid, Data out, Data[] coordinates) {
    checkCount(coordinates);
    Data[] points = coordinates.clone();
    for (int axis = 0; axis < points.length; axis++) {
      HostChecks.check(name(axis), points[axis], "out", out);
    }
    Native.interpolate(table.spec, table.memory, outside, fill, onGrid, points, out);
  }

  private static String name(int axis) {
    return "coordinates[" + axis + "]";
  }
}
