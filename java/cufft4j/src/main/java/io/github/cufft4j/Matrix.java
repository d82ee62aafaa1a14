package io.github.cufft4j;

/**
 * A dense real matrix A on a device, from {@link Device#matrix}. Vectors have one axis and the
 * matrix's precision, and x and y must not overlap.
 */
public final class Matrix implements AutoCloseable {
  private final DeviceArray entries;

  Matrix(Device device, String name, Data data, long[] shape) {
    DType dtype = HostChecks.checkAlive(name, data).typeGiven(false);
    long handle =
        Native.matrixMake(device, Native.code(dtype), Shapes.notEmpty(name, shape), name, data);
    entries = new DeviceArray(device, dtype, handle);
  }

  /** Returns the number of rows. */
  public long rows() {
    return entries.shape()[0];
  }

  /** Returns the number of columns. */
  public long columns() {
    return entries.shape()[1];
  }

  /** Returns A x in a new array. */
  public double[] multiply(double[] x) {
    double[] y = new double[outputLength(x, columns(), rows())];
    multiply(HostData.flat("x", x), HostData.of(y));
    return y;
  }

  /** Returns A x in a new array. */
  public float[] multiply(float[] x) {
    float[] y = new float[outputLength(x, columns(), rows())];
    multiply(HostData.flat("x", x), HostData.of(y));
    return y;
  }

  /** Sets y = A x. */
  public void multiply(Data x, Data y) {
    multiply(1, x, 0, y);
  }

  /** Sets y = alpha A x + beta y. With beta = 0 the old y is not read. */
  public void multiply(double alpha, Data x, double beta, Data y) {
    HostChecks.check("x", x, "y", y);
    Native.matrixMultiply(entries, false, alpha, x, beta, y);
  }

  /** Returns A<sup>T</sup> x in a new array. */
  public double[] multiplyTransposed(double[] x) {
    double[] y = new double[outputLength(x, rows(), columns())];
    multiplyTransposed(HostData.flat("x", x), HostData.of(y));
    return y;
  }

  /** Returns A<sup>T</sup> x in a new array. */
  public float[] multiplyTransposed(float[] x) {
    float[] y = new float[outputLength(x, rows(), columns())];
    multiplyTransposed(HostData.flat("x", x), HostData.of(y));
    return y;
  }

  /** Sets y = A<sup>T</sup> x. */
  public void multiplyTransposed(Data x, Data y) {
    multiplyTransposed(1, x, 0, y);
  }

  /** Sets y = alpha A<sup>T</sup> x + beta y. With beta = 0 the old y is not read. */
  public void multiplyTransposed(double alpha, Data x, double beta, Data y) {
    HostChecks.check("x", x, "y", y);
    Native.matrixMultiply(entries, true, alpha, x, beta, y);
  }

  /**
   * Finds the eigenvalue of largest magnitude of a square matrix, and its vector, by power
   * iteration from a fixed pseudo-random start. It stops when the relative residual is at most
   * {@code tolerance} and the value has settled, or after {@code maxIterations} products: check
   * {@link Eigenpair#converged}.
   */
  public Eigenpair dominantEigenpair(double tolerance, int maxIterations) {
    return iterate(null, tolerance, maxIterations);
  }

  /** As {@link #dominantEigenpair(double, int)}, from this vector, of either precision. */
  public Eigenpair dominantEigenpair(double tolerance, int maxIterations, Data start) {
    return iterate(HostChecks.checkAlive("start", start), tolerance, maxIterations);
  }

  /** As {@link #dominantEigenpair(double, int)}, from this vector. */
  public Eigenpair dominantEigenpair(double tolerance, int maxIterations, double[] start) {
    return iterate(HostData.flat("start", start), tolerance, maxIterations);
  }

  /** Frees the matrix. */
  @Override
  public void close() {
    entries.close();
  }

  private int outputLength(Object x, long inputs, long outputs) {
    HostData given = HostData.flat("x", x);
    return given.doubles == entries.dtype().isDouble()
        ? Shapes.outputLength(given.extent0, inputs, outputs)
        : 0;
  }

  private Eigenpair iterate(Data start, double tolerance, int maxIterations) {
    double[] vector = new double[Shapes.javaLength(Math.min(rows(), columns()))];
    return Native.matrixEigenpair(entries, start, tolerance, maxIterations, HostData.of(vector));
  }

  @Override
  public String toString() {
    return "Matrix " + entries;
  }
}
