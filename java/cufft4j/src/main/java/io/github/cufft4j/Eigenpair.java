package io.github.cufft4j;

/** Where {@link Matrix#dominantEigenpair} stopped. */
public final class Eigenpair {
  private final double value;
  private final double[] vector;
  private final double residual;
  private final int iterations;
  private final boolean converged;

  Eigenpair(double value, double[] vector, double residual, int iterations, boolean converged) {
    this.value = value;
    this.vector = vector;
    this.residual = residual;
    this.iterations = iterations;
    this.converged = converged;
  }

  /** Returns the eigenvalue, with its sign: the Rayleigh quotient of {@link #vector}. */
  public double value() {
    return value;
  }

  /**
   * Returns the unit vector. Its first entry of at least pi/4 of the largest magnitude is positive,
   * so rounding cannot flip the sign where entries tie.
   */
  public double[] vector() {
    return vector.clone();
  }

  /** Returns |A v - value v| / |value| in the 2-norm, or 0 where A v = value v exactly. */
  public double residual() {
    return residual;
  }

  /** Returns the number of matrix-vector products made. */
  public int iterations() {
    return iterations;
  }

  /** Returns whether the residual met the tolerance and the value had settled. */
  public boolean converged() {
    return converged;
  }

  @Override
  public String toString() {
    return "%s, %s after %s iterations with residual %s"
        .formatted(value, converged ? "converged" : "not converged", iterations, residual);
  }
}
