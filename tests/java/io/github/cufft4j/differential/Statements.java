package io.github.cufft4j.differential;

import static io.github.cufft4j.differential.Expressions.COMPONENTS;

import io.github.cufft4j.Boundary;
import io.github.cufft4j.DType;
import io.github.cufft4j.Formula;
import io.github.cufft4j.Scope;
import io.github.cufft4j.Types;
import io.github.cufft4j.differential.Expressions.Definition;
import io.github.cufft4j.differential.Expressions.Expression;
import io.github.cufft4j.differential.Expressions.Kind;
import io.github.cufft4j.differential.Expressions.Name;
import io.github.cufft4j.differential.Expressions.Names;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Random formulas whose statements read what earlier ones wrote, run one by one in plain Java. */
final class Statements {
  private final Trial trial;
  private final long[] shape;
  private final Boundary boundary;
  private final boolean doubles;
  private final Scope scope;
  private final Expressions expressions;
  // An array's tensors are changed in place, so that all its names see that.
  private final Names memory = new Names(new HashMap<>());
  private final Map<String, Operand> operands = new LinkedHashMap<>();
  private final List<Name> targets = new ArrayList<>();
  private final List<String> lines = new ArrayList<>();
  private final List<Consumer<Names>> effects = new ArrayList<>();

  Statements(Trial trial) {
    this.trial = trial;
    // A smaller one would be a single element, which has rules of its own.
    shape =
        trial.note(
            "shape",
            Stream.generate(() -> trial.shape(1 + trial.below(3), 40, 600))
                .filter(drawn -> Tensor.size(drawn) > 1)
                .findFirst()
                .orElseThrow());
    boundary = trial.boundary();
    doubles = trial.note("doubles", trial.oneIn(2));
    scope = trial.dev.scope().bind("scalar", -1.5);
    expressions = new Expressions(trial, shape, boundary);
    for (String name : List.of("a", "b", "z", "u", "v", "w")) {
      addArray(name, new Kind(name.matches("[zw]"), name.matches("[uvw]")), shape);
    }
    addArray("row", new Kind(false, false), trial.shapeThatBroadcastsTo(shape));
    addArray("one", new Kind(false, false), new long[0]);
    // Two more names for memory that has one.
    addName(new Name("same", new Kind(false, false), true), memory.values().get("a"));
    addName(new Name("part", new Kind(false, false), true), memory.values().get("u").subList(1, 2));
    scope.bind("same", scope.get("a")).bind("part", scope.get("u").slice(1));
  }

  private void addName(Name name, List<Tensor> value) {
    memory.values().put(name.text(), value);
    expressions.names.add(name);
    if (name.spans()) {
      targets.add(name);
    }
  }

  private void addArray(String name, Kind kind, long[] grid) {
    int count = kind.vector() ? COMPONENTS : 1;
    Tensor tensor =
        trial.tensor(
            Types.type(doubles, kind.complex()),
            kind.vector() ? Tensor.join(new long[] {count}, grid) : grid);
    Operand operand = trial.onDevice(name, tensor);
    operands.put(name, operand);
    if (kind.vector()) {
      scope.bindVectorField(name, operand.array());
    } else {
      scope.bind(name, operand.array());
    }
    addName(
        new Name(name, kind, Arrays.equals(grid, shape)),
        IntStream.range(0, count)
            .mapToObj(c -> Wholes.fromFlat(grid, i -> tensor.get(c * Tensor.size(grid) + i)))
            .toList());
  }

  private Kind anyKind() {
    return new Kind(trial.oneIn(3), trial.oneIn(3));
  }

  private String define(String name) {
    Kind kind = anyKind();
    List<Name> outer = List.copyOf(expressions.names);
    expressions.names.addAll(List.of(new Name("x", kind, true), new Name("x", kind, true)));
    Expression body = expressions.any(kind, 1 + trial.below(2));
    expressions.names.retainAll(outer);
    expressions.definitions.add(new Definition(name, kind, body));
    return (trial.oneIn(2) ? "let %s(x) = %s" : "let %s(x) = {\n let y = %s\n return y }")
        .formatted(name, body.text());
  }

  private static void overwrite(List<Tensor> target, List<Tensor> value) {
    for (int c = 0; c < target.size(); c++) {
      double[] to = target.get(c).values();
      System.arraycopy(Expressions.component(value, c).values(), 0, to, 0, to.length);
    }
  }

  private void add(String line, Consumer<Names> effect) {
    lines.add(line);
    effects.add(effect);
  }

  private void addLet(String name, int depth) {
    Kind kind = anyKind();
    Expression value = expressions.spanning(kind, depth);
    add("let " + name + " = " + value.text(), names -> names.values().put(name, value.in(names)));
    expressions.names.addAll(List.of(new Name(name, kind, true), new Name(name, kind, true)));
  }

  private void addAssignment(int depth) {
    Name target = trial.pick(targets);
    int component = target.kind().vector() && trial.oneIn(3) ? trial.below(COMPONENTS) : -1;
    Expression value =
        expressions.any(
            target.kind().asVector(target.kind().vector() && component < 0 && !trial.oneIn(6)),
            depth);
    boolean subtracts = trial.oneIn(2);
    add(
        target.text()
            + (component < 0 ? "" : expressions.suffix(component))
            + (subtracts ? " -= " : " = ")
            + value.text(),
        names -> {
          List<Tensor> whole = names.values().get(target.text());
          List<Tensor> written = component < 0 ? whole : whole.subList(component, component + 1);
          overwrite(
              written,
              subtracts
                  ? Expressions.zip(written, value.in(names), Complex::minus)
                  : value.in(names));
        });
  }

  private void addMean(int depth) {
    Expression value = expressions.spanning(new Kind(false, false), depth);
    int[] all = IntStream.range(0, shape.length).toArray();
    add(
        "one = mean(" + value.text() + ")",
        names ->
            overwrite(
                names.values().get("one"),
                List.of(
                    Wholes.map(
                        Wholes.reduced(value.in(names).get(0), all, Complex::plus),
                        z -> z.times(1.0 / Tensor.size(shape))))));
  }

  private void addScatter(int depth) {
    Name target = trial.pick(targets);
    Expression value = expressions.spanning(target.kind(), depth);
    Expression indices = expressions.indices();
    add(
        target.text() + indices.text() + " += " + value.text() + " / " + Tensor.size(shape),
        names -> {
          List<Tensor> added = value.in(names);
          Tensor places = indices.in(names).get(0);
          for (int i = 0; i < added.size() * places.size(); i++) {
            Tensor bins = names.values().get(target.text()).get(i / places.size());
            int at = (int) places.get(i % places.size()).re();
            bins.set(
                at,
                bins.get(at)
                    .plus(
                        added
                            .get(i / places.size())
                            .get(i % places.size())
                            .times(1.0 / places.size())));
          }
        });
  }

  private void expect(int times) {
    double largest = 1;
    for (int turn = 0; turn < times * effects.size(); turn++) {
      effects.get(turn % effects.size()).accept(memory);
      for (List<Tensor> value : memory.values().values()) {
        largest =
            Math.max(
                largest,
                value.stream()
                    .flatMapToDouble(x -> Arrays.stream(x.values()))
                    .map(Math::abs)
                    .max()
                    .orElseThrow());
      }
    }
    double scale = largest * times * effects.size();
    operands.forEach(
        (name, operand) -> {
          DType dtype = operand.initial.dtype();
          operand.expect(
              memory.values().get(name).stream()
                  .flatMapToDouble(x -> Arrays.stream(Wholes.stored(x, dtype)))
                  .toArray(),
              scale);
        });
  }

  void run() {
    for (int i = trial.below(3); i > 0; i--) {
      String definition = define("f" + i);
      if (trial.oneIn(2) && lines.isEmpty()) {
        scope.define(trial.note("defined", definition));
      } else {
        lines.add(definition);
      }
    }
    for (int left = trial.below(6); left > 0; left--) {
      int depth = trial.below(3);
      switch (trial.below(8)) {
        case 0, 1, 2 -> addLet("t" + left, depth);
        case 3 -> addMean(depth);
        case 4 -> addScatter(depth);
        default -> addAssignment(depth);
      }
    }
    addAssignment(1 + trial.below(2));
    Formula formula =
        scope.formula(trial.note("formula", String.join("\n", lines))).boundary(boundary);
    int times = trial.note("times", 1 + trial.below(3));
    expect(times);
    if (trial.note("replayed", trial.oneIn(2))) {
      trial.own(trial.dev.record(formula::run)).run(times);
      operands.values().forEach(Operand::check);
    } else {
      trial.run(() -> IntStream.range(0, times).forEach(i -> formula.run()));
    }
  }
}
