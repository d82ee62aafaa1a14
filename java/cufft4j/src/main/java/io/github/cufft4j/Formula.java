package io.github.cufft4j;

import static java.util.Objects.requireNonNull;

/**
 * Arithmetic at each element of device arrays, from {@link Device#formula}. On a GPU it is one
 * fused kernel. It needs no closing, and keeps its arrays from being collected.
 *
 * <pre>{@code
 * dev.formula("w = w * exp(-nu * (kx*kx + ky*ky))")
 *     .bind("w", w).bind("kx", kx).bind("ky", ky).bind("nu", 1e-3)
 *     .run();
 * }</pre>
 *
 * <p>The methods that set something change this formula and return it. docs/formulas.md describes
 * the language.
 */
public final class Formula extends NativeObject {
  private final String text;

  Formula(Device device, String text) {
    super(
        device, Native.formulaParse(device, requireNonNull(text, "text")), Native::formulaRelease);
    this.text = text;
  }

  /** Returns the device that runs this formula. */
  public Device device() {
    return owner;
  }

  /** Binds a name to an array, which broadcasts as in NumPy. */
  public Formula bind(String name, DeviceArray array) {
    Native.formulaBind(this, requireNonNull(name, "name"), requireNonNull(array, "array"), 0);
    return this;
  }

  /** Binds a name to a scalar. */
  public Formula bind(String name, double value) {
    Native.formulaBind(this, requireNonNull(name, "name"), null, value);
    return this;
  }

  /** Sets what neighbours beyond an array's ends are. The default is {@link Boundary#WRAP}. */
  public Formula boundary(Boundary boundary) {
    Native.formulaBoundary(this, Native.code(requireNonNull(boundary, "boundary")));
    return this;
  }

  /**
   * Restarts {@code rand()} and {@code randn()} from this seed. Without one, each formula of a
   * device has a stream of its own, which is the same in every run of the program. Recordings of
   * this formula follow a new seed, and this call can itself be recorded.
   */
  public Formula seed(long seed) {
    Native.formulaSeed(this, seed);
    return this;
  }

  /**
   * Queues the formula. The first run with each pattern of types and broadcasting compiles it.
   *
   * @throws IllegalArgumentException for a mistake, with its line and column, before anything runs
   */
  public void run() {
    Native.formulaRun(this);
  }

  @Override
  public String toString() {
    return text;
  }
}
