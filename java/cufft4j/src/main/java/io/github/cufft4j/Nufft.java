package io.github.cufft4j;

import java.util.Arrays;

/**
 * Fourier sums between scattered points and a block of modes, from {@link Device#nufft}.
 * Coordinates are in radians, of any size.
 *
 * <p>Values and modes are complex, in either precision, and interleaved in Java arrays. Values have
 * the shape of the coordinates, and come in their order. Modes come in {@link Fft}'s order. Further
 * axes in front of both make a batch that shares the points.
 */
public final class Nufft implements AutoCloseable {
  private final Mesh mesh;
  private final String description;

  Nufft(Device device, double tolerance, long[] modes) {
    mesh = new Mesh(device, Native.nufftMake(device, tolerance, modes));
    description = "Nufft %s to a tolerance of %s".formatted(Arrays.toString(modes), tolerance);
  }

  /**
   * Copies and sorts the points, given as one real array for each axis, and returns this. The
   * arrays have one shape and either precision. A point with a coordinate that is not finite
   * spreads nothing and gathers NaN.
   *
   * <p>The number of points may change. A recording sees the latest points of the number that it
   * was made with. From device arrays, this call can itself be recorded.
   */
  public Nufft setPoints(Data... coordinates) {
    mesh.setPoints(coordinates);
    return this;
  }

  /** As {@link #setPoints(Data...)}, for Java arrays. */
  public Nufft setPoints(double[]... coordinates) {
    return setPoints(Coordinates.flat(coordinates));
  }

  /** As {@link #setPoints(Data...)}, for Java arrays. */
  public Nufft setPoints(float[]... coordinates) {
    return setPoints(Coordinates.flat(coordinates));
  }

  /**
   * Sets {@code modes[k]} to the sum over j of {@code values[j] exp(-i k.x[j])}, with no scaling.
   * Sums repeat to rounding, not bit for bit.
   */
  public void toModes(Data values, Data modes) {
    mesh.run(Mesh.Action.SPREAD, true, "values", values, "modes", modes);
  }

  /** As {@link #toModes(Data, Data)}, for flat arrays. */
  public void toModes(double[] values, double[] modes) {
    toModes(HostData.flat("values", values), HostData.flat("modes", modes));
  }

  /** As {@link #toModes(Data, Data)}, for flat arrays. */
  public void toModes(float[] values, float[] modes) {
    toModes(HostData.flat("values", values), HostData.flat("modes", modes));
  }

  /**
   * Sets {@code values[j]} to the sum over k of {@code modes[k] exp(i k.x[j])}: the adjoint of
   * {@link #toModes(Data, Data)}, not its inverse.
   */
  public void toPoints(Data modes, Data values) {
    mesh.run(Mesh.Action.GATHER, true, "modes", modes, "values", values);
  }

  /** As {@link #toPoints(Data, Data)}, for flat arrays. */
  public void toPoints(double[] modes, double[] values) {
    toPoints(HostData.flat("modes", modes), HostData.flat("values", values));
  }

  /** As {@link #toPoints(Data, Data)}, for flat arrays. */
  public void toPoints(float[] modes, float[] values) {
    toPoints(HostData.flat("modes", modes), HostData.flat("values", values));
  }

  /** Frees the points. */
  @Override
  public void close() {
    Native.arrayClose(mesh);
  }

  @Override
  public String toString() {
    return description + ", on " + mesh.owner;
  }
}
