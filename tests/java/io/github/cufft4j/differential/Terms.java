package io.github.cufft4j.differential;

import io.github.cufft4j.Boundary;
import io.github.cufft4j.DType;
import io.github.cufft4j.Types;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;

/** The values of one random formula. They are small and dyadic, so that every result is exact. */
final class Terms {
  record Term(String text, boolean complex, Function<long[], Complex> at) {
    double re(long[] place) {
      return at.apply(place).re();
    }
  }

  /** What follows a name in {@code a.at(i, j)}, and the flat index that it gives at each place. */
  record Reach(String text, ToIntFunction<long[]> flat) {}

  final long[] shape;
  final boolean bounded;
  final Boundary boundary;
  final Map<String, Operand> arrays = new LinkedHashMap<>();
  boolean hasTarget;
  private final Trial trial;

  Terms(Trial trial) {
    this.trial = trial;
    int budget = trial.budget();
    shape = trial.shape(trial.rank(), budget, budget);
    bounded = trial.note("boundary is set", !trial.oneIn(4));
    boundary = bounded ? trial.boundary() : Boundary.WRAP;
  }

  Operand bind(String name, Tensor tensor) {
    arrays.put(name, trial.onDevice(name, tensor));
    return arrays.get(name);
  }

  DType type(boolean complex) {
    return Types.type(trial.oneIn(2), complex);
  }

  Term read(long[] own, boolean mayBeComplex) {
    String name = "a" + arrays.size();
    Tensor tensor = bind(name, trial.tensor(type(mayBeComplex && trial.oneIn(2)), own)).initial;
    boolean shifted = own.length > 0 && !trial.oneIn(3);
    long[] offsets =
        Arrays.stream(own).map(n -> shifted && !trial.oneIn(3) ? trial.offset(n) : 0).toArray();
    String listed =
        Arrays.stream(offsets).mapToObj(Long::toString).collect(Collectors.joining(", ", "[", "]"));
    return new Term(
        shifted ? name + listed : name,
        tensor.dtype().isComplex(),
        place -> {
          long[] at = tensor.broadcastFrom(place);
          Arrays.setAll(at, a -> at[a] + offsets[a]);
          return tensor.get(at, boundary);
        });
  }

  private static Term real(String text, Function<long[], Number> value) {
    return new Term(text, false, place -> Complex.of(value.apply(place).doubleValue()));
  }

  Term leaf(boolean mayBeComplex) {
    int axis = trial.below(shape.length);
    int named = trial.fromEitherEnd(axis, shape.length);
    long n = shape[axis];
    return switch (trial.below(bounded ? 12 : 10)) {
      case 0 -> real("scalar", at -> -1.5);
      case 1 -> real("(index(%s) * 4099 %% 3)".formatted(named), at -> at[axis] * 4099 % 3);
      case 2 ->
          real(
              "((mode(%1$s) - size(%1$s)) %% 3)".formatted(named),
              at -> ((2 * at[axis] < n ? at[axis] : at[axis] - n) - n) % 3);
      // Only a target keeps one element with more axes from widening the formula's shape.
      case 3 ->
          read(
              ones(trial.below(shape.length + 1) + (hasTarget && shape.length < 8 ? 1 : 0)),
              mayBeComplex);
      case 4, 5 -> read(trial.shapeThatBroadcastsTo(shape), mayBeComplex);
      case 10, 11 -> gather(mayBeComplex);
      default -> read(shape, mayBeComplex);
    };
  }

  static long[] ones(int rank) {
    long[] ones = new long[rank];
    Arrays.fill(ones, 1);
    return ones;
  }

  static Term both(String form, Term a, Term b, BinaryOperator<Complex> operator) {
    return new Term(
        form.formatted(a.text, b.text),
        a.complex || b.complex,
        at -> operator.apply(a.at.apply(at), b.at.apply(at)));
  }

  private Term ofReals(String form, int depth, DoubleBinaryOperator operator) {
    return both(
        form,
        term(depth, false),
        term(depth, false),
        (a, b) -> Complex.of(operator.applyAsDouble(a.re(), b.re())));
  }

  Term term(int depth, boolean complex) {
    if (depth == 0) {
      return leaf(complex);
    }
    int less = trial.below(depth);
    return switch (trial.below(8)) {
      case 0 -> ofReals("min(%s, %s)", less, Math::min);
      case 1 -> ofReals("(-1 < %s <= %s)", less, (a, b) -> -1 < a && a <= b ? 1 : 0);
      case 2 -> {
        Term test = leaf(false);
        Term a = term(less, complex);
        Term b = term(less, complex);
        yield new Term(
            "(%s > 0 ? %s : %s)".formatted(test.text, a.text, b.text),
            a.complex || b.complex,
            at -> (test.re(at) > 0 ? a : b).at.apply(at));
      }
      case 3 ->
          both(
              "(%s - conj(%s))",
              term(less, complex), term(less, complex), (a, b) -> a.plus(b.conjugate().times(-1)));
      case 4, 5 -> both("(%s * %s)", term(less, complex), term(less, complex), Complex::times);
      default -> both("(%s + %s)", term(less, complex), term(less, complex), Complex::plus);
    };
  }

  long[] shapeToReach() {
    return trial.shape(trial.oneIn(8) ? 0 : 1 + trial.below(3), 9000, trial.oneIn(3) ? 9000 : 300);
  }

  /** From beyond one end of the axis to beyond the other, and seldom whole. */
  private Term index(long length) {
    double step = Math.ceil(length / 3.0);
    double middle = Math.floor(length / 2.0);
    Term wide = read(trial.oneIn(4) ? new long[0] : shape, false);
    return both(
        "%s * " + step + " + %s + " + middle,
        wide,
        read(trial.shapeThatBroadcastsTo(shape), false),
        (a, b) -> Complex.of(a.re() * step + b.re() + middle));
  }

  Reach reach(long[] lengths) {
    List<Term> indices = Arrays.stream(lengths).mapToObj(this::index).toList();
    return new Reach(
        indices.stream().map(Term::text).collect(Collectors.joining(", ", ".at(", ")")),
        place ->
            Tensor.flat(
                lengths,
                indices.stream().mapToLong(index -> (long) Math.floor(index.re(place))).toArray(),
                bounded ? boundary : Boundary.ZERO));
  }

  Term gather(boolean mayBeComplex) {
    String name = "a" + arrays.size();
    Tensor source =
        bind(name, trial.tensor(type(mayBeComplex && trial.oneIn(2)), shapeToReach())).initial;
    Reach reach = reach(source.shape());
    boolean complex = source.dtype().isComplex();
    return new Term(
        name + reach.text,
        complex,
        place -> {
          int flat = reach.flat.applyAsInt(place);
          return flat == Tensor.NOWHERE && !bounded
              ? new Complex(Double.NaN, complex ? Double.NaN : 0)
              : source.get(flat);
        });
  }
}
