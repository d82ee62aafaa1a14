package io.github.cufft4j.differential;

import io.github.cufft4j.Formula;
import io.github.cufft4j.Scope;
import io.github.cufft4j.differential.Terms.Reach;
import io.github.cufft4j.differential.Terms.Term;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Random formulas: assignments, additions at indices, reductions and random numbers. */
final class Formulas {
  // A statement of each kind must leave room within the 64 names of a formula.
  private static final int CROWDED = 24;

  private final Trial trial;
  private final Terms terms;
  private final long[] shape;
  private final List<String> statements = new ArrayList<>();

  Formulas(Trial trial) {
    this.trial = trial;
    terms = new Terms(trial);
    shape = terms.shape;
  }

  private void assign(String name) {
    terms.hasTarget = true;
    Term term = trial.oneIn(6) ? terms.gather(true) : terms.term(trial.below(3), trial.oneIn(2));
    boolean adds = trial.oneIn(3);
    statements.add(name + (adds ? " += " : " = ") + term.text());
    Operand target =
        terms.bind(name, trial.tensor(terms.type(term.complex() || trial.oneIn(4)), shape));
    Tensor result = target.initial.copy();
    for (int i = 0, count = result.size(); i < count; i++) {
      Complex value = term.at().apply(Tensor.place(shape, i));
      result.set(i, adds ? value.plus(result.get(i)) : value);
    }
    target.expectExactly(result);
  }

  /** It has the formula's whole shape. */
  private Term spanning(boolean complex, int depth) {
    return Terms.both(
        "%s + %s", terms.read(shape, complex), terms.term(depth, complex), Complex::plus);
  }

  private void scatter(String name) {
    boolean complex = trial.oneIn(3);
    Operand target = terms.bind(name, trial.tensor(terms.type(complex), terms.shapeToReach()));
    Tensor result = target.initial.copy();
    for (int times = trial.oneIn(4) ? 2 : 1; times > 0; times--) {
      Reach reach = terms.reach(result.shape());
      Term term = spanning(complex, 0);
      int sign = trial.oneIn(4) ? -1 : 1;
      statements.add(name + reach.text() + (sign < 0 ? " -= " : " += ") + term.text());
      for (int i = 0, count = Tensor.size(shape); i < count; i++) {
        long[] place = Tensor.place(shape, i);
        int flat = reach.flat().applyAsInt(place);
        if (flat != Tensor.NOWHERE) {
          result.set(flat, result.get(flat).plus(term.at().apply(place).times(sign)));
        }
      }
    }
    target.expectExactly(result);
  }

  private static Complex reduced(String function, List<Complex> values) {
    if (function.equals("sum") || function.equals("mean")) {
      Complex sum = values.stream().reduce(Complex.of(0), Complex::plus);
      int count = function.equals("sum") ? 1 : values.size();
      return new Complex(sum.re() / count, sum.im() / count);
    }
    double sign = function.contains("min") ? -1 : 1;
    int best = 0;
    for (int j = 1; j < values.size(); j++) {
      best = sign * values.get(j).re() > sign * values.get(best).re() ? j : best;
    }
    return function.startsWith("arg") ? Complex.of(best) : values.get(best);
  }

  /** No axes stands for all. */
  private void reduce(String name, int[] axes, String named) {
    String function =
        trial.pick(List.of("sum", "sum", "mean", "minOf", "maxOf", "argmin", "argmax"));
    Term term =
        spanning(
            (function.equals("sum") || function.equals("mean")) && trial.oneIn(2), trial.below(2));
    long[] kept = axes.length == 0 ? Terms.ones(shape.length) : shape.clone();
    Arrays.stream(axes).forEach(axis -> kept[axis] = 1);
    long[] dropped =
        IntStream.range(0, shape.length)
            .filter(a -> axes.length > 0 && Arrays.stream(axes).noneMatch(axis -> axis == a))
            .mapToLong(a -> shape[a])
            .toArray();
    Operand target =
        terms.bind(name, trial.tensor(terms.type(term.complex()), trial.oneIn(2) ? kept : dropped));
    Tensor factor =
        trial.oneIn(4)
            ? terms.bind(name + "Factor", trial.tensor(terms.type(false), dropped)).initial
            : null;
    boolean adds = trial.oneIn(3);
    statements.add(
        "%s %s %s(%s%s)%s"
            .formatted(
                name,
                adds ? "+=" : "=",
                function,
                term.text(),
                named,
                factor == null ? "" : " * " + name + "Factor"));

    Tensor result = target.initial.copy();
    Tensor outputs = Tensor.zeros(result.dtype(), kept);
    List<List<Complex>> groups =
        IntStream.range(0, result.size()).<List<Complex>>mapToObj(i -> new ArrayList<>()).toList();
    for (int i = 0, count = Tensor.size(shape); i < count; i++) {
      long[] place = Tensor.place(shape, i);
      groups
          .get(Tensor.flat(kept, outputs.broadcastFrom(place), terms.boundary))
          .add(term.at().apply(place));
    }
    for (int i = 0; i < result.size(); i++) {
      Complex value =
          reduced(function, groups.get(i)).times(factor == null ? 1 : factor.get(i).re());
      result.set(i, adds ? value.plus(result.get(i)) : value);
    }
    target.expectExactly(result);
  }

  private void draw(long seed) {
    statements.add("noise = floor(64 * rand())");
    long stream = new SplittableRandom(new SplittableRandom(seed).nextLong()).nextLong();
    double[] drawn = new SplittableRandom(stream).doubles(Tensor.size(shape)).toArray();
    terms
        .bind("noise", trial.tensor(terms.type(false), shape))
        .expect(Arrays.stream(drawn).map(x -> Math.floor(64 * x)).toArray(), 0);
  }

  /** Each name is bound in the scope, or in the formula, which then hides the scope's. */
  private Formula bound(String text) {
    Scope scope = trial.dev.scope();
    Formula formula = scope.formula(text);
    terms.arrays.forEach(
        (name, operand) -> {
          scope.bind(name, operand.array());
          if (trial.oneIn(2)) {
            scope.bind(name, Double.NaN);
            formula.bind(name, operand.array());
          }
        });
    scope.bind("scalar", -1.5);
    return terms.bounded ? formula.boundary(terms.boundary) : formula;
  }

  void run() {
    long seed = trial.random.nextLong();
    boolean draws = trial.oneIn(6);
    if (draws) {
      draw(seed);
    }
    int reductions = trial.oneIn(2) ? 0 : 1 + trial.below(3);
    int scatters = trial.oneIn(3) ? 1 + trial.below(2) : 0;
    for (int i = trial.below(2) + (reductions + scatters == 0 ? 1 : 0);
        i > 0 && terms.arrays.size() < CROWDED;
        i--) {
      assign("out" + i);
    }
    for (int i = 0; i < scatters && terms.arrays.size() < CROWDED; i++) {
      scatter("bins" + i);
    }
    int[] axes = trial.oneIn(4) ? new int[0] : trial.someAxes(shape.length);
    String named =
        Arrays.stream(trial.fromEitherEnd(axes, shape.length))
            .mapToObj(axis -> ", " + axis)
            .collect(Collectors.joining());
    for (int i = 0; i < reductions && terms.arrays.size() < CROWDED; i++) {
      reduce("total" + i, axes, named);
    }
    String text = trial.note("formula", String.join("; ", statements));
    Formula formula =
        bound(
            text.replace("; ", trial.pick(List.of("; ", "\n", "\r\n", " // note\r")))
                .replace(" + ", trial.pick(List.of(" + ", "\n + ", " /* and */ + "))));
    trial.run(() -> (draws ? formula.seed(seed) : formula).run());
  }
}
