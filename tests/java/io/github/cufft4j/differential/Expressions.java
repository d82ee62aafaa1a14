package io.github.cufft4j.differential;

import static java.util.stream.Collectors.joining;

import io.github.cufft4j.Boundary;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Random expressions on whole arrays, each with its value in plain Java. All are of about the size
 * of their operands, and come back to the formula's shape.
 */
final class Expressions {
  static final int COMPONENTS = 3;

  /** What the names stand for: one tensor, or one for each component. */
  record Names(Map<String, List<Tensor>> values) {
    Names with(String name, List<Tensor> value) {
      Names inner = new Names(new HashMap<>(values));
      inner.values.put(name, value);
      return inner;
    }
  }

  record Kind(boolean complex, boolean vector) {
    boolean fitsIn(Kind wider) {
      return (wider.complex || !complex) && wider.vector == vector;
    }

    Kind real() {
      return new Kind(false, vector);
    }

    Kind asVector(boolean isVector) {
      return new Kind(complex, isVector);
    }
  }

  record Expression(String text, Function<Names, List<Tensor>> function) {
    List<Tensor> in(Names names) {
      return function.apply(names);
    }
  }

  record Name(String text, Kind kind, boolean spans) {}

  /** A function of `x`, which spans the shape and is of the result's kind. */
  record Definition(String name, Kind kind, Expression body) {}

  final List<Name> names = new ArrayList<>();
  final List<Definition> definitions = new ArrayList<>();
  private final Trial trial;
  private final long[] shape;
  private final Boundary boundary;

  Expressions(Trial trial, long[] shape, Boundary boundary) {
    this.trial = trial;
    this.shape = shape;
    this.boundary = boundary;
  }

  static Tensor component(List<Tensor> value, int index) {
    return value.get(value.size() == 1 ? 0 : index);
  }

  private static Expression each(String format, Expression a, UnaryOperator<Tensor> function) {
    return new Expression(
        format.formatted(a.text), names -> a.in(names).stream().map(function).toList());
  }

  static List<Tensor> zip(List<Tensor> a, List<Tensor> b, BinaryOperator<Complex> function) {
    return IntStream.range(0, Math.max(a.size(), b.size()))
        .mapToObj(i -> Wholes.zip(component(a, i), component(b, i), function))
        .toList();
  }

  private static Expression both(
      String format, Expression a, Expression b, BinaryOperator<Complex> function) {
    return new Expression(
        format.formatted(a.text, b.text), names -> zip(a.in(names), b.in(names), function));
  }

  private static Tensor total(List<Tensor> terms) {
    return terms.stream().reduce((a, b) -> Wholes.zip(a, b, Complex::plus)).orElseThrow();
  }

  private Expression placed(String text, Function<long[], Complex> element) {
    return new Expression(text, unused -> List.of(Wholes.of(shape, element)));
  }

  private Expression name(Kind kind, boolean spans) {
    Name name =
        trial.pick(names.stream().filter(n -> n.kind.fitsIn(kind) && (n.spans || !spans)).toList());
    return new Expression(
        name.text,
        all -> all.values.get(name.text).stream().map(x -> Wholes.broadcast(x, shape)).toList());
  }

  private Expression leaf(Kind kind) {
    int axis = trial.below(shape.length);
    long n = shape[axis];
    int named = trial.fromEitherEnd(axis, shape.length);
    return switch (kind.vector ? 0 : trial.below(8)) {
      case 1 ->
          placed("index(%d) / size(%<d)".formatted(named), at -> Complex.of((double) at[axis] / n));
      case 2 ->
          placed(
              "mode(%d) / %d".formatted(named, n),
              at -> Complex.of((double) (2 * at[axis] < n ? at[axis] : at[axis] - n) / n));
      case 3 -> placed("scalar", at -> Complex.of(-1.5));
      default -> name(kind, false);
    };
  }

  /** Its arrays show the whole shape. */
  Expression spanning(Kind kind, int depth) {
    Expression array = name(kind, true);
    return depth == 0 && trial.oneIn(2)
        ? array
        : both("(0.5 * %s + 0.5 * (%s))", array, any(kind, depth), (a, b) -> a.plus(b).times(0.5));
  }

  Expression any(Kind kind, int depth) {
    if (depth == 0) {
      return leaf(kind);
    }
    return switch (trial.below(11)) {
      case 0 ->
          both(
              "(%s) - (%s)",
              any(kind, depth - 1),
              any(kind.asVector(kind.vector && trial.oneIn(2)), depth - 1),
              Complex::minus);
      case 1 ->
          product(
              any(kind, depth - 1), any(kind.asVector(kind.vector && trial.oneIn(2)), depth - 1));
      case 2 -> neighbour(spanning(kind, depth - 1));
      case 3 -> gathered(spanning(kind, depth - 1));
      case 4 -> reduction(kind, depth - 1);
      case 5 -> transform(kind, depth - 1);
      case 6 -> resized(spanning(kind, depth - 1));
      case 7 -> sweep(kind, depth - 1);
      case 8 -> call(kind, depth - 1);
      default -> kind.vector ? toVector(kind, depth - 1) : ofVector(kind, depth - 1);
    };
  }

  private static Expression bounded(Expression a) {
    return each("(%s) / (1 + abs2(%<s))", a, x -> Wholes.map(x, z -> z.times(1 / (1 + z.abs2()))));
  }

  private static Expression product(Expression a, Expression b) {
    return both("(%s) * (%s)", a, bounded(b), Complex::times);
  }

  private static String listed(LongStream numbers) {
    return numbers.mapToObj(number -> ", " + number).collect(joining());
  }

  private Expression neighbour(Expression a) {
    long[] offsets = Arrays.stream(shape).map(trial::offset).toArray();
    return each(
        "%s[" + listed(Arrays.stream(offsets)).substring(2) + "]",
        a,
        x -> Wholes.moved(x, offsets, boundary));
  }

  /** Indices, as text and as a flat index for each place. Some are linear and all stay inside. */
  Expression indices() {
    long[] factors = Arrays.stream(shape).map(n -> trial.below(4) - 1).toArray();
    long[] starts =
        IntStream.range(0, shape.length)
            .mapToLong(
                a -> factors[a] < 0 ? shape[a] - 1 : factors[a] == 1 ? 0 : trial.below(shape[a]))
            .toArray();
    return placed(
        IntStream.range(0, shape.length)
            .mapToObj(
                a ->
                    (factors[a] < 2 ? "%d + %d * index(%d)" : "(%d + %d * index(%d)) %% size(%<d)")
                        .formatted(starts[a], factors[a], a))
            .collect(joining(", ", ".at(", ")")),
        at ->
            Complex.of(
                Tensor.flat(
                    shape,
                    IntStream.range(0, at.length)
                        .mapToLong(a -> starts[a] + factors[a] * at[a])
                        .toArray(),
                    Boundary.WRAP)));
  }

  private Expression gathered(Expression a) {
    Expression indices = indices();
    return each(
        "%s" + indices.text.replace("%", "%%"),
        a,
        x -> Wholes.map(indices.in(null).get(0), flat -> x.get((int) flat.re())));
  }

  /** Some axes, and how a call names them. */
  private record Axes(int[] numbers, String text, double points) {}

  private Axes axes() {
    boolean all = trial.oneIn(3);
    int[] axes = all ? IntStream.range(0, shape.length).toArray() : trial.someAxes(shape.length);
    String text = listed(Arrays.stream(axes).mapToLong(a -> trial.fromEitherEnd(a, shape.length)));
    return new Axes(
        axes,
        all ? "" : text,
        Arrays.stream(axes).mapToLong(a -> shape[a]).reduce(1, (a, b) -> a * b));
  }

  private Expression reduction(Kind kind, int depth) {
    Axes axes = axes();
    if (trial.oneIn(3)) {
      return each(
          "maxOf(%s" + axes.text + ")",
          spanning(kind.real(), depth),
          x ->
              Wholes.broadcast(
                  Wholes.reduced(x, axes.numbers, (a, b) -> a.re() > b.re() ? a : b), shape));
    }
    return each(
        trial.oneIn(2) ? "mean(%s" + axes.text + ")" : "sum(%s" + axes.text + ") / " + axes.points,
        spanning(kind, depth),
        x ->
            Wholes.broadcast(
                Wholes.map(
                    Wholes.reduced(x, axes.numbers, Complex::plus), z -> z.times(1 / axes.points)),
                shape));
  }

  private Expression transform(Kind kind, int depth) {
    Axes axes = axes();
    double root = Math.sqrt(axes.points);
    if (kind.complex && !trial.oneIn(3)) {
      boolean inverse = trial.oneIn(2);
      return each(
          (inverse ? "ifft(%s" + axes.text + ") * " : "fft(%s" + axes.text + ") / ") + root,
          spanning(kind, depth),
          x ->
              Wholes.map(
                  Wholes.transformed(x, axes.numbers, inverse ? 1 : -1), z -> z.times(1 / root)));
    }
    int halved = axes.numbers[axes.numbers.length - 1];
    Tensor gain =
        Wholes.of(
            shape, at -> Complex.of(1 / (1.0 + Math.min(at[halved], shape[halved] - at[halved]))));
    return each(
        "irfft(rfft(%s" + axes.text + ") / (1 + index(" + halved + "))" + axes.text + ")",
        spanning(kind.real(), depth),
        x ->
            Wholes.map(
                Wholes.transformed(
                    Wholes.zip(Wholes.transformed(x, axes.numbers, -1), gain, Complex::times),
                    axes.numbers,
                    1),
                z -> Complex.of(z.re() / axes.points)));
  }

  private Expression resized(Expression a) {
    int first = trial.below(shape.length);
    long[] other =
        IntStream.range(0, shape.length)
            .mapToLong(i -> i < first ? shape[i] : 1 + trial.below(2 * shape[i]))
            .toArray();
    return each(
        "resize(resize(%s"
            + listed(Arrays.stream(other).skip(first))
            + ")"
            + listed(Arrays.stream(shape).skip(first))
            + ")",
        a,
        x -> Wholes.resized(Wholes.resized(x, other), shape));
  }

  private Expression sweep(Kind kind, int depth) {
    int axis = trial.below(shape.length);
    Expression sides = spanning(kind, depth);
    if (trial.oneIn(2)) {
      return each(
          "cumsum(%s, " + axis + ") / " + shape[axis],
          sides,
          x -> Wholes.map(Wholes.runningSums(x, axis), z -> z.times(1.0 / shape[axis])));
    }
    List<Expression> bands =
        Stream.generate(() -> bounded(any(kind.asVector(false), Math.min(depth, 1))))
            .limit(2)
            .toList();
    Tensor diagonal = Wholes.of(shape, at -> Complex.of(2));
    return new Expression(
        "tridiagonal(%s, 2, %s, %s, %d)"
            .formatted(bands.get(0).text, bands.get(1).text, sides.text, axis),
        names ->
            sides.in(names).stream()
                .map(
                    d ->
                        Wholes.solved(
                            bands.get(0).in(names).get(0),
                            diagonal,
                            bands.get(1).in(names).get(0),
                            d,
                            axis))
                .toList());
  }

  private Expression call(Kind kind, int depth) {
    List<Definition> choices = definitions.stream().filter(f -> f.kind.fitsIn(kind)).toList();
    if (choices.isEmpty()) {
      return any(kind, depth);
    }
    Definition function = trial.pick(choices);
    Expression argument = spanning(function.kind, depth);
    return new Expression(
        function.name + "(" + argument.text + ")",
        names -> function.body.in(names.with("x", argument.in(names))));
  }

  private Expression toVector(Kind kind, int depth) {
    if (trial.oneIn(2)) {
      List<Expression> parts =
          Stream.generate(() -> any(kind.asVector(false), depth)).limit(COMPONENTS).toList();
      return new Expression(
          parts.stream().map(Expression::text).collect(joining(", ", "vec(", ")")),
          names -> parts.stream().map(part -> part.in(names).get(0)).toList());
    }
    Expression a = any(kind, depth);
    Expression b = bounded(name(kind, false));
    if (trial.oneIn(2)) {
      // The tensor's rows are b, and two scalars.
      return new Expression(
          "dot(%s, vec(%s, 1, -0.5))".formatted(a.text, b.text),
          names -> {
            List<Tensor> x = a.in(names);
            return zip(
                zip(x.subList(0, 1), b.in(names), Complex::times),
                zip(x.subList(1, 2), x.subList(2, 3), (y, z) -> y.minus(z.times(0.5))),
                Complex::plus);
          });
    }
    return new Expression(
        "cross(%s, %s)".formatted(a.text, b.text),
        names -> {
          List<Tensor> x = a.in(names);
          List<Tensor> y = b.in(names);
          return zip(
              zip(turned(x, 1), turned(y, 2), Complex::times),
              zip(turned(x, 2), turned(y, 1), Complex::times),
              Complex::minus);
        });
  }

  private static List<Tensor> turned(List<Tensor> vector, int by) {
    return IntStream.range(0, COMPONENTS).mapToObj(i -> vector.get((i + by) % COMPONENTS)).toList();
  }

  String suffix(int component) {
    return "." + (trial.oneIn(2) ? "xyz" : "012").charAt(component);
  }

  private Expression ofVector(Kind kind, int depth) {
    Expression a = any(kind.asVector(true), depth);
    int component = trial.below(COMPONENTS);
    Expression b = bounded(name(kind.asVector(true), false));
    return switch (trial.below(3)) {
      case 0 ->
          new Expression(
              "(" + a.text + ")" + suffix(component), names -> List.of(a.in(names).get(component)));
      case 1 ->
          new Expression(
              "dot(%s, %s)".formatted(a.text, b.text),
              names -> List.of(total(zip(a.in(names), b.in(names), Complex::times))));
      default ->
          new Expression(
              "norm(" + a.text + ")",
              names ->
                  List.of(
                      Wholes.map(
                          total(zip(a.in(names), a.in(names), (y, z) -> Complex.of(y.abs2()))),
                          z -> Complex.of(Math.sqrt(z.re())))));
    };
  }
}
