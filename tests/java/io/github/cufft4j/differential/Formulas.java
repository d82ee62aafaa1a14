package io.github.cufft4j.differential;

import io.github.cufft4j.Boundary;
import io.github.cufft4j.DType;
import io.github.cufft4j.Formula;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Random formulas. Their terms are small and dyadic, so that every result is exact. */
final class Formulas {
  private record Term(String text, boolean complex, Function<long[], Complex> at) {
    double re(long[] place) {
      return at.apply(place).re();
    }
  }

  private final Trial trial;
  private final long[] shape;
  private final Boundary boundary;
  private final Map<String, Operand> arrays = new LinkedHashMap<>();
  private final List<String> statements = new ArrayList<>();
  private boolean usesScalar;
  private boolean hasTarget;

  Formulas(Trial trial) {
    this.trial = trial;
    int budget = trial.budget();
    shape = trial.shape(trial.rank(), budget, budget);
    boundary = trial.boundary();
  }

  private Operand bind(String name, Tensor tensor) {
    arrays.put(name, trial.onDevice(name, tensor));
    return arrays.get(name);
  }

  private DType type(boolean complex) {
    return Tensor.type(trial.oneIn(2), complex);
  }

  private Term read(long[] own, boolean mayBeComplex) {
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

  private Term leaf(boolean mayBeComplex) {
    int axis = trial.below(shape.length);
    int named = trial.fromEitherEnd(axis, shape.length);
    long n = shape[axis];
    return switch (trial.below(10)) {
      case 0 -> {
        usesScalar = true;
        yield real("scalar", at -> -1.5);
      }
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
      default -> read(shape, mayBeComplex);
    };
  }

  private static long[] ones(int rank) {
    long[] ones = new long[rank];
    Arrays.fill(ones, 1);
    return ones;
  }

  private static Term both(String form, Term a, Term b, BinaryOperator<Complex> operator) {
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

  private Term term(int depth, boolean complex) {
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

  private void assign(String name) {
    hasTarget = true;
    Term term = term(trial.below(3), trial.oneIn(2));
    boolean adds = trial.oneIn(3);
    statements.add(name + (adds ? " += " : " = ") + term.text);
    Operand target = bind(name, trial.tensor(type(term.complex || trial.oneIn(4)), shape));
    Tensor result = target.initial.copy();
    for (int i = 0, count = result.size(); i < count; i++) {
      Complex value = term.at.apply(Tensor.place(shape, i));
      result.set(i, adds ? value.plus(result.get(i)) : value);
    }
    target.expectExactly(result);
  }

  /** Axis -1 stands for the whole. */
  private void reduce(String name, int axis, int named) {
    String function = trial.pick(List.of("sum", "sum", "minOf", "maxOf", "argmin", "argmax"));
    boolean complex = function.equals("sum") && trial.oneIn(2);
    Term term = both("%s + %s", read(shape, complex), term(trial.below(2), complex), Complex::plus);
    int length = axis < 0 ? Tensor.size(shape) : (int) shape[axis];
    int inner = axis < 0 ? 1 : Tensor.span(shape, axis + 1, shape.length);
    long[] kept =
        axis < 0
            ? ones(trial.below(2))
            : Tensor.join(
                Tensor.join(Arrays.copyOf(shape, axis), ones(trial.below(2))),
                Arrays.copyOfRange(shape, axis + 1, shape.length));
    Operand target = bind(name, trial.tensor(type(term.complex), kept));
    boolean adds = trial.oneIn(4) && (axis < 0 || target.initial.size() == 1);
    statements.add(
        "%s %s %s(%s%s)"
            .formatted(name, adds ? "+=" : "=", function, term.text, axis < 0 ? "" : ", " + named));
    Tensor result = target.initial.copy();
    double sign = function.contains("min") ? -1 : 1;
    for (int i = 0; i < result.size(); i++) {
      Complex sum = Complex.of(0);
      double best = Double.NEGATIVE_INFINITY;
      int position = 0;
      for (int j = 0; j < length; j++) {
        Complex value =
            term.at.apply(Tensor.place(shape, (i / inner * length + j) * inner + i % inner));
        sum = sum.plus(value);
        if (sign * value.re() > best) {
          best = sign * value.re();
          position = j;
        }
      }
      Complex value =
          function.equals("sum")
              ? sum
              : Complex.of(function.startsWith("arg") ? position : sign * best);
      result.set(i, adds ? value.plus(result.get(i)) : value);
    }
    target.expectExactly(result);
  }

  private void draw(long seed) {
    statements.add("noise = floor(64 * rand())");
    long stream = new SplittableRandom(new SplittableRandom(seed).nextLong()).nextLong();
    double[] drawn = new SplittableRandom(stream).doubles(Tensor.size(shape)).toArray();
    bind("noise", trial.tensor(type(false), shape))
        .expect(Arrays.stream(drawn).map(x -> Math.floor(64 * x)).toArray(), 0);
  }

  void run() {
    long seed = trial.random.nextLong();
    boolean draws = trial.oneIn(6);
    if (draws) {
      draw(seed);
    }
    int reductions = trial.oneIn(2) ? 0 : 1 + trial.below(3);
    for (int i = trial.below(2) + (reductions == 0 ? 1 : 0); i > 0; i--) {
      assign("out" + i);
    }
    int axis = trial.below(shape.length + 1) - 1;
    int named = trial.fromEitherEnd(axis, shape.length);
    for (int i = 0; i < reductions; i++) {
      reduce("total" + i, axis, named);
    }
    String text = trial.note("formula", String.join("; ", statements));
    Formula formula =
        trial
            .dev
            .formula(text.replace("; ", trial.pick(List.of("; ", "\n", "\r\n", " // note\r"))))
            .boundary(boundary);
    arrays.forEach((name, operand) -> formula.bind(name, operand.array()));
    if (usesScalar) {
      formula.bind("scalar", -1.5);
    }
    trial.run(() -> (draws ? formula.seed(seed) : formula).run());
  }
}
