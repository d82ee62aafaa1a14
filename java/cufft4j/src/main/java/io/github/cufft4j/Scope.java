package io.github.cufft4j;

import static java.util.Objects.requireNonNull;

import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;

/**
 * Names that all of a model's formulas share, from {@link Device#scope}. It needs no closing, and
 * keeps its arrays and tables from being collected.
 *
 * <pre>{@code
 * Scope s = dev.scope().bind("u", u).bind("dt", 0.01);
 * DeviceArray energy = s.array("energy", DType.FLOAT64);
 * s.formula("u *= exp(-dt)").run();
 * s.formula("energy = mean(u * u) / 2").run();
 * }</pre>
 *
 * <p>Each time that a formula runs or is recorded, it looks a name up in its own bindings and then
 * here. No formula need use a name. The {@code bind} methods change this scope and return it.
 */
public final class Scope extends NativeObject {
  private final Set<String> names = new ConcurrentSkipListSet<>();

  Scope(Device device) {
    super(device, Native.scopeMake(device), Native::scopeRelease);
  }

  /** Returns the device that runs this scope's formulas. */
  public Device device() {
    return owner;
  }

  /** Binds a name to an array. */
  public Scope bind(String name, DeviceArray array) {
    return bind(name, Binding.of(array));
  }

  /** Binds a name to a scalar. */
  public Scope bind(String name, double value) {
    return bind(name, Binding.of(value));
  }

  /** Binds a name to a table, which formulas call like a function. */
  public Scope bind(String name, Interpolator table) {
    return bind(name, requireNonNull(table, "table").binding());
  }

  /** Returns a new array of zeros, as {@link Device#array} does, and binds a name to it. */
  public DeviceArray array(String name, DType dtype, long... shape) {
    requireNonNull(name, "name");
    return owner.array(dtype, shape).closedUnless(array -> bind(name, array));
  }

  /**
   * Parses a formula that can use this scope's names, those bound later too.
   *
   * @throws IllegalArgumentException for a mistake in its syntax, with line and column
   */
  public Formula formula(String text) {
    return new Formula(owner, this, text);
  }

  private Scope bind(String name, Binding binding) {
    String spelt = Binding.spell("name", name);
    Native.scopeBind(this, spelt, binding.array(), binding.outside(), binding.value());
    names.add(spelt);
    return this;
  }

  @Override
  public String toString() {
    return "Scope of " + names + " on " + owner;
  }
}
