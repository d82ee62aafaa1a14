package io.github.cufft4j;

import static java.util.Objects.requireNonNull;

import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.util.Arrays;

/** What {@link Fft} and {@link RealFft} share: the description, and the calls with two operands. */
abstract class Transform {
  // The flags of native/core/fft.h.
  static final int FORWARD = 0;
  static final int INVERSE = 1;
  static final int DESTROY_INPUT = 2;
  static final int PADDED = 4;

  final Device device;
  final long[] shape;
  final long[] axes;
  final Norm norm;
  final byte[] spec;
  private final boolean real;

  /** Keeps both arrays; null {@code axes} means all. */
  Transform(Device device, long[] shape, boolean real, long[] axes, Norm norm) {
    this.device = device;
    this.shape = shape;
    this.real = real;
    this.axes = axes;
    this.norm = requireNonNull(norm, "norm");
    this.spec = Native.fftSpec(device, shape, real, axes, Native.code(norm));
  }

  /** Returns the shape that this transform was made with. */
  public long[] shape() {
    return shape.clone();
  }

  /**
   * Writes the forward transform of {@code in} to {@code out}. The precision is that of the data.
   */
  public void forward(Data in, Data out) {
    run(FORWARD, in, out);
  }

  /** As {@link #forward(Data, Data)}, on flat arrays. */
  public void forward(double[] in, double[] out) {
    forward(HostData.flat("in", in), HostData.flat("out", out));
  }

  /** As {@link #forward(Data, Data)}, on flat arrays. */
  public void forward(float[] in, float[] out) {
    forward(HostData.flat("in", in), HostData.flat("out", out));
  }

  /** As {@link #forward(Data, Data)}, on jagged arrays with two axes. */
  public void forward(double[][] in, double[][] out) {
    forward(HostData.nested("in", in), HostData.nested("out", out));
  }

  /** As {@link #forward(Data, Data)}, on jagged arrays with two axes. */
  public void forward(float[][] in, float[][] out) {
    forward(HostData.nested("in", in), HostData.nested("out", out));
  }

  /** As {@link #forward(Data, Data)}, on jagged arrays with three axes. */
  public void forward(double[][][] in, double[][][] out) {
    forward(HostData.nested("in", in), HostData.nested("out", out));
  }

  /** As {@link #forward(Data, Data)}, on jagged arrays with three axes. */
  public void forward(float[][][] in, float[][][] out) {
    forward(HostData.nested("in", in), HostData.nested("out", out));
  }

  /** As {@link #forward(Data, Data)}, on buffers, from position to limit. */
  public void forward(DoubleBuffer in, DoubleBuffer out) {
    forward(HostData.buffer("in", in), HostData.buffer("out", out));
  }

  /** As {@link #forward(Data, Data)}, on buffers, from position to limit. */
  public void forward(FloatBuffer in, FloatBuffer out) {
    forward(HostData.buffer("in", in), HostData.buffer("out", out));
  }

  /** Returns the forward transform in a new array. */
  public double[] forwardCopy(double[] in) {
    double[] out = new double[outputLength(FORWARD, requireNonNull(in, "in").length)];
    forward(in, out);
    return out;
  }

  /** Returns the forward transform in a new array. */
  public float[] forwardCopy(float[] in) {
    float[] out = new float[outputLength(FORWARD, requireNonNull(in, "in").length)];
    forward(in, out);
    return out;
  }

  /**
   * Writes the inverse transform of {@code in} to {@code out}. The precision is that of the data.
   */
  public void inverse(Data in, Data out) {
    run(INVERSE, in, out);
  }

  /** As {@link #inverse(Data, Data)}, on flat arrays. */
  public void inverse(double[] in, double[] out) {
    inverse(HostData.flat("in", in), HostData.flat("out", out));
  }

  /** As {@link #inverse(Data, Data)}, on flat arrays. */
  public void inverse(float[] in, float[] out) {
    inverse(HostData.flat("in", in), HostData.flat("out", out));
  }

  /** As {@link #inverse(Data, Data)}, on jagged arrays with two axes. */
  public void inverse(double[][] in, double[][] out) {
    inverse(HostData.nested("in", in), HostData.nested("out", out));
  }

  /** As {@link #inverse(Data, Data)}, on jagged arrays with two axes. */
  public void inverse(float[][] in, float[][] out) {
    inverse(HostData.nested("in", in), HostData.nested("out", out));
  }

  /** As {@link #inverse(Data, Data)}, on jagged arrays with three axes. */
  public void inverse(double[][][] in, double[][][] out) {
    inverse(HostData.nested("in", in), HostData.nested("out", out));
  }

  /** As {@link #inverse(Data, Data)}, on jagged arrays with three axes. */
  public void inverse(float[][][] in, float[][][] out) {
    inverse(HostData.nested("in", in), HostData.nested("out", out));
  }

  /** As {@link #inverse(Data, Data)}, on buffers, from position to limit. */
  public void inverse(DoubleBuffer in, DoubleBuffer out) {
    inverse(HostData.buffer("in", in), HostData.buffer("out", out));
  }

  /** As {@link #inverse(Data, Data)}, on buffers, from position to limit. */
  public void inverse(FloatBuffer in, FloatBuffer out) {
    inverse(HostData.buffer("in", in), HostData.buffer("out", out));
  }

  /** Returns the inverse transform in a new array. */
  public double[] inverseCopy(double[] in) {
    double[] out = new double[outputLength(INVERSE, requireNonNull(in, "in").length)];
    inverse(in, out);
    return out;
  }

  /** Returns the inverse transform in a new array. */
  public float[] inverseCopy(float[] in) {
    float[] out = new float[outputLength(INVERSE, requireNonNull(in, "in").length)];
    inverse(in, out);
    return out;
  }

  @Override
  public String toString() {
    String along = axes == null ? "" : " along " + Arrays.toString(axes);
    return getClass().getSimpleName()
        + Arrays.toString(shape)
        + along
        + ", "
        + norm
        + ", on "
        + device;
  }

  void run(int flags, Data in, Data out) {
    Aliasing.check("in", in, "out", out);
    Native.fftRun(device, spec, flags, in, out);
  }

  void runInPlace(int flags, Data data) {
    Aliasing.checkOutput("data", data);
    Native.fftRun(device, spec, flags, data, null);
  }

  /** Zero after a wrong input, so that the transform refuses it before a huge array is made. */
  private int outputLength(int flags, int inputLength) {
    long signal = Shapes.size(shape) * (real ? 1 : 2);
    long spectrum = real ? 2 * Shapes.size(Native.fftSpectrumShape(spec)) : signal;
    if (inputLength != (flags == INVERSE ? spectrum : signal)) {
      return 0;
    }
    return Shapes.javaLength(flags == INVERSE ? signal : spectrum);
  }
}
