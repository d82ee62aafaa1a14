package io.github.cufft4j.differential;

import static java.util.stream.Collectors.joining;

import io.github.cufft4j.Axis;
import io.github.cufft4j.Boundary;
import io.github.cufft4j.DType;
import io.github.cufft4j.Formula;
import io.github.cufft4j.Interpolation;
import io.github.cufft4j.Interpolator;
import io.github.cufft4j.Types;
import io.github.cufft4j.differential.Stacks.Kind;
import io.github.cufft4j.differential.Stacks.Twin;
import io.github.cufft4j.differential.Stacks.View;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Random calls that reach beyond their own element, mostly with a transform on either side. */
final class RandomReaches {
  private final Trial trial;
  private final Stacks stacks;
  private final RandomCalls drawn;
  private final View a;
  private final View b;
  private final long[] shape;
  private final int[] axes;
  private final DType real;

  RandomReaches(Trial trial, Stacks stacks, RandomCalls drawn, Kind kind, int count) {
    this.trial = trial;
    this.stacks = stacks;
    this.drawn = drawn;
    a = stacks.view(kind, count);
    b = stacks.beside(a);
    shape = stacks.shapeOf(kind, count);
    axes = drawn.batched(stacks.axes, count);
    real = Types.type(stacks.doubles, false);
  }

  private String forEachAxis(long[] lengths, String between, IntFunction<Object> text) {
    return IntStream.range(0, lengths.length)
        .mapToObj(text)
        .map(String::valueOf)
        .collect(joining(between));
  }

  private static String listed(int[] numbers) {
    return Arrays.toString(numbers).replaceAll("[\\[\\]]", "");
  }

  private void addFilter(View view) {
    if (view.kind() == Kind.HALF || trial.oneIn(4)) {
      return;
    }
    var complex = trial.dev.fft(shape).axes(axes);
    var half = trial.dev.realFft(shape).axes(axes);
    boolean isReal = view.kind() == Kind.REAL;
    Twin multiplier = drawn.multiplier(true, isReal ? half.spectrumShape() : shape);
    drawn.calls.add(
        world -> {
          if (isReal) {
            half.filter(world.of(view), world.of(multiplier));
          } else {
            complex.filter(world.of(view), world.of(multiplier));
          }
        });
  }

  private void add(String text, Consumer<Formula> setUp, Twin other) {
    drawn.addFormula(
        text, setUp, world -> Map.of("a", world.of(a), "b", world.of(b), "c", world.of(other)));
  }

  private void addWithBoundary(String text, Twin other) {
    Boundary boundary = trial.boundary();
    add(text, formula -> formula.boundary(boundary), other);
  }

  private String neighbour(long[] lengths, boolean alongOne) {
    int along = trial.pick(List.of(axes[0], axes[axes.length - 1], lengths.length - 1));
    IntFunction<Object> offset =
        axis ->
            alongOne && axis != along
                ? 0
                : trial.oneIn(6) ? trial.offset(lengths[axis]) : trial.below(3) - 1;
    return "[" + forEachAxis(lengths, ", ", offset) + "]";
  }

  private String indices() {
    List<String> forms = List.of("#", "#", "#", "0", "2 * #", "# + 1", "# / 2", "3 - #");
    return forEachAxis(shape, ", ", axis -> trial.pick(forms).replace("#", "index(" + axis + ")"));
  }

  private void addTable() {
    Interpolator table =
        trial.own(
            trial.dev.interpolator(
                trial.pick(List.of(Interpolation.LINEAR, Interpolation.CUBIC)),
                new double[] {0.2, -0.1, 0.3, 0.1, 0},
                trial.oneIn(2) ? Axis.uniform(-2, 2, 5) : Axis.of(-3, -1, 0, 1.5, 3)));
    add(
        "a = 0.5 * b + table(re(b))",
        formula -> formula.bind("table", table.clampOutside()),
        stacks.pace);
  }

  /** A position is that of a planted peak, since rounding would decide a tie. */
  private String reduction(int[] along) {
    String peak =
        Arrays.stream(along)
            .mapToObj(axis -> "index(%1$s) == floor(size(%1$s) / 2)".formatted(axis))
            .collect(joining(" && "));
    return trial
        .pick(
            List.of(
                "mean(re(b), #)",
                "sqrt(mean(abs2(b), #))",
                "0.2 * (maxOf(re(b), #) + minOf(re(b), #))",
                "cos(argmax(tanh(re(b)) + 3 * (" + peak + "), #))"))
        .replace("#", listed(along));
  }

  private void addReduction() {
    int[] along =
        trial.pick(
            List.of(
                IntStream.range(0, shape.length).toArray(),
                axes,
                new int[] {trial.pick(Arrays.stream(axes).boxed().toList())}));
    long[] kept = shape.clone();
    Arrays.stream(along).forEach(axis -> kept[axis] = 1);
    String form =
        trial.pick(
            List.of(
                "c = #",
                "c = 0.5 * (c + #)",
                "a = 0.5 * (b - #)",
                "a = 0.5 * (b + c); c = #",
                "c = #; a = 0.5 * (b - c)"));
    add(form.replace("#", reduction(along)), formula -> {}, stacks.add(real, 1, kept));
  }

  void addFormula() {
    addFilter(b);
    long seed = trial.below(99);
    long[] smaller = trial.shapeThatBroadcastsTo(shape);
    switch (trial.below(10)) {
      case 0, 6 ->
          addWithBoundary(
              "a = 0.25 * (b + b%s + b%s)"
                  .formatted(neighbour(shape, true), neighbour(shape, !trial.oneIn(3))),
              stacks.pace);
      case 1 ->
          addWithBoundary(
              "a = 0.5 * b + 0.5 * c" + (smaller.length > 0 ? neighbour(smaller, false) : ""),
              stacks.add(real, 1, smaller));
      case 2 ->
          addWithBoundary(
              "a = 0.5 * a + 0.5 * %s.at(%s)".formatted(trial.oneIn(2) ? "b" : "c", indices()),
              stacks.add(real, 1, Arrays.stream(shape).map(n -> n + trial.below(3)).toArray()));
      case 3 -> addTable();
      case 4 ->
          add(
              "a = 0.5 * b + 0.25 * rand() + 0.1 * randn()",
              formula -> formula.seed(seed),
              stacks.pace);
      case 5 ->
          addWithBoundary(
              trial.oneIn(4)
                  ? "c.at(2) += clock"
                  : "c.at((index(0) + index(-1) * 7) %% 5003) += re(b) / %s"
                      .formatted(Tensor.size(shape)),
              stacks.add(real, 1, trial.pick(List.of(3, 100, 2000, 5003))));
      default -> addReduction();
    }
    if (trial.oneIn(2)) {
      addFilter(a);
    }
  }

  private void addOnSmaller(Twin small) {
    if (trial.oneIn(2)) {
      drawn.addFormula(
          trial.pick(
              List.of(
                  "c = 0.5 * c + cos(index(-1)) / 4",
                  "c *= 0.75; clock = mean(abs(c))",
                  "c = 0.5 * c + 0.25 * rand()")),
          formula -> formula.seed(1),
          world -> Map.of("c", world.of(small)));
    }
  }

  private void addRolls() {
    long[] shifts = trial.note("shifts", Arrays.stream(shape).map(trial::offset).toArray());
    addFilter(a);
    drawn.calls.add(world -> world.of(a).rollInto(world.of(b), shifts));
    if (trial.oneIn(2)) {
      add("b *= cos(index(0))", formula -> {}, stacks.pace);
      drawn.calls.add(
          world -> world.of(b).rollInto(world.of(a), Arrays.stream(shifts).map(n -> -n).toArray()));
    }
    addFilter(trial.oneIn(2) ? a : b);
  }

  void addMoves() {
    if (trial.oneIn(4)) {
      addRolls();
      return;
    }
    long[] smaller =
        trial.note(
            "smaller",
            Arrays.stream(shape)
                .map(n -> trial.oneIn(3) ? n : trial.oneIn(2) ? (n + 1) / 2 : 1 + trial.below(n))
                .toArray());
    long[] start = new long[shape.length];
    boolean shifts = trial.oneIn(2);
    Arrays.setAll(start, axis -> shifts ? trial.below(shape[axis] - smaller[axis] + 1) : 0);
    Twin small = stacks.add(Types.type(stacks.doubles, a.kind() != Kind.REAL), 1, smaller);
    if (trial.note("resizes", trial.oneIn(5))) {
      drawn.addFormula(
          "c = resize(%sfft(cos(index(0)) * %sfft(resize(0.5 * c, %s), %s), %4$s), %s)"
              .formatted(
                  a.kind() == Kind.REAL ? "ir" : "i",
                  a.kind() == Kind.REAL ? "r" : "",
                  forEachAxis(shape, ", ", axis -> shape[axis]),
                  listed(axes),
                  forEachAxis(shape, ", ", axis -> smaller[axis])),
          world -> Map.of("c", world.of(small)));
      return;
    }
    trial.note("start", start);
    addOnSmaller(small);
    for (int round = trial.below(2); round < 2; round++) {
      Boundary boundary = trial.oneIn(3) ? trial.boundary() : Boundary.ZERO;
      drawn.calls.add(
          trial.note("block", trial.oneIn(6))
              ? world ->
                  world.of(small).copyBlockInto(world.of(a), start, new long[shape.length], smaller)
              : world -> world.of(small).padInto(world.of(a), boundary, start));
      addFilter(a);
      drawn.calls.add(world -> world.of(a).cropInto(world.of(small), start));
      addOnSmaller(small);
    }
  }
}
