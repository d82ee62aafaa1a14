package io.github.cufft4j.differential;

import io.github.cufft4j.Axis;
import io.github.cufft4j.DType;
import io.github.cufft4j.Data;
import io.github.cufft4j.Interpolation;
import io.github.cufft4j.Interpolator;
import io.github.cufft4j.Scope;
import io.github.cufft4j.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Look-ups, against a curve through each line of the table in turn. */
final class Interpolations {
  private static final double FILL = 7.5;

  private enum Outside {
    DEFAULT,
    CLAMP,
    FILL
  }

  /** A periodic axis has its first node's image as a last one. */
  private record Line(Axis axis, double[] nodes, boolean periodic) {
    double low() {
      return Math.min(nodes[0], nodes[nodes.length - 1]);
    }

    double high() {
      return Math.max(nodes[0], nodes[nodes.length - 1]);
    }
  }

  private Interpolations() {}

  private static Line line(Trial trial, int samples) {
    int kind = trial.note("uniform, periodic, nodes or wild nodes", trial.below(4));
    double[] nodes = new double[samples + (kind == 1 ? 1 : 0)];
    double step = trial.oneIn(3) ? -0.5 : 0.5;
    nodes[0] = trial.below(9) - 4;
    for (int i = 1; i < nodes.length; i++) {
      double width = kind < 2 ? 1 : kind == 2 ? 2 + trial.below(3) : 0.25 * (1 << trial.below(7));
      nodes[i] = nodes[i - 1] + step * width;
    }
    double last = nodes[nodes.length - 1];
    Axis axis =
        switch (kind) {
          case 0 -> Axis.uniform(nodes[0], last, samples);
          case 1 -> Axis.periodic(nodes[0], last - nodes[0], samples);
          default -> Axis.of(nodes);
        };
    return new Line(axis, nodes, kind == 1);
  }

  private static double coordinate(Trial trial, Line line, boolean mayLeave) {
    if (trial.oneIn(5)) {
      return trial.oneIn(10) ? Double.NaN : line.nodes[trial.below(line.nodes.length)];
    }
    double span = line.high() - line.low();
    double margin = (mayLeave || line.periodic) && trial.oneIn(4) ? 2 * span : 0;
    return line.low() - margin + trial.below((long) (32 * (span + 2 * margin)) + 1) / 32.0;
  }

  static void run(Trial trial) {
    Interpolation method = trial.option(Interpolation.class);
    int rank = method == Interpolation.MONOTONE ? 1 : 1 + trial.below(3);
    long[] samples = Arrays.stream(trial.shape(rank, 33, 200)).map(n -> n + 1).toArray();
    List<Line> lines = Arrays.stream(samples).mapToObj(n -> line(trial, (int) n)).toList();
    long[] stack = trial.oneIn(2) ? new long[0] : new long[] {1 + trial.below(3)};
    Tensor table = trial.tensor(trial.option(DType.class), Tensor.join(stack, samples));
    if (trial.note("with a gap", trial.oneIn(4))) {
      table.values()[trial.below(table.values().length)] = Double.NaN;
    }
    Operand update = trial.note("updated", trial.oneIn(2)) ? trial.anywhere("update", table) : null;
    Tensor first = update == null ? table : trial.tensor(table.dtype(), table.shape());
    first.values()[0] = update != null && trial.oneIn(3) ? Double.NaN : first.values()[0];
    Interpolator plain =
        trial.own(
            trial.dev.interpolator(
                method,
                trial.onDevice("table", first).data,
                lines.stream().map(Line::axis).toArray(Axis[]::new)));
    Outside outside = trial.option(Outside.class);
    Interpolator interpolator =
        outside == Outside.CLAMP
            ? plain.clampOutside()
            : outside == Outside.FILL ? plain.fillOutside(FILL) : plain;

    boolean onGrid = trial.note("on a grid", trial.oneIn(2));
    boolean doubles = trial.oneIn(2);
    long[] points = trial.shape(onGrid ? rank : 1, 2100, 400_000 / table.values().length);
    List<Operand> coordinates = new ArrayList<>();
    for (Line line : lines) {
      Tensor at = Tensor.zeros(Types.type(doubles, false), points[onGrid ? coordinates.size() : 0]);
      Arrays.setAll(at.values(), i -> coordinate(trial, line, outside != Outside.DEFAULT));
      coordinates.add(trial.selfDescribed("coordinates", at));
    }
    DType resultType = Types.type(doubles, table.dtype().isComplex());
    Operand out = trial.anywhere("out", trial.tensor(resultType, Tensor.join(stack, points)));

    Curves curves = new Curves(method);
    int count = Tensor.size(points);
    int parts = table.parts();
    int each = Tensor.size(samples);
    double[] expected = new double[out.initial.values().length];
    for (int i = 0; i < expected.length; i++) {
      long[] place = Tensor.place(points, i / parts % count);
      double[] at = new double[rank];
      Arrays.setAll(at, a -> coordinates.get(a).initial.values()[(int) place[onGrid ? a : 0]]);
      int start = i / parts / count * each * parts + i % parts;
      double[] values =
          IntStream.range(0, each).mapToDouble(j -> table.values()[start + j * parts]).toArray();
      expected[i] = lookUp(curves, lines, values, at, outside, i % parts == 0 ? FILL : 0);
    }
    double scale = 4 * Math.pow(curves.greatestGain(), rank);
    out.expect(expected, doubles && !Types.isDouble(table.dtype()) ? scale * 0x1p29 : scale);
    Data[] given = coordinates.stream().map(operand -> operand.data).toArray(Data[]::new);
    boolean inFormula =
        out.isOnDevice()
            && coordinates.stream().allMatch(Operand::isOnDevice)
            && trial.note("in a formula", !trial.oneIn(3));
    Runnable lookUp =
        inFormula
            ? formula(interpolator, out, coordinates, stack.length > 0, onGrid)
            : onGrid
                ? () -> interpolator.onGridInto(out.data, given)
                : () -> interpolator.atInto(out.data, given);
    trial.run(
        () -> {
          if (update != null) {
            plain.update(update.data);
          }
          lookUp.run();
        });
  }

  private static Runnable formula(
      Interpolator table, Operand out, List<Operand> coordinates, boolean stacked, boolean onGrid) {
    Scope scope = out.array().device().scope().bind("table", table).bind("out", out.array());
    int rank = coordinates.size();
    for (int a = 0; a < rank; a++) {
      long[] column = Terms.ones(onGrid ? rank - a : 1);
      column[0] = -1;
      scope.bind("x" + a, coordinates.get(a).array().reshape(column));
    }
    String arguments =
        IntStream.range(0, rank).mapToObj(a -> "x" + a).collect(Collectors.joining(", "));
    return scope.formula("out = table(" + (stacked ? "index(0), " : "") + arguments + ")")::run;
  }

  private static double lookUp(
      Curves curves, List<Line> lines, double[] values, double[] at, Outside outside, double fill) {
    if (Arrays.stream(at).anyMatch(Double::isNaN)) {
      return Double.NaN;
    }
    for (int a = lines.size() - 1; a >= 0; a--) {
      Line line = lines.get(a);
      double span = line.high() - line.low();
      double x = line.periodic ? at[a] - span * Math.floor((at[a] - line.low()) / span) : at[a];
      double inside = Math.max(line.low(), Math.min(x, line.high()));
      if (inside != x && outside == Outside.FILL) {
        return fill;
      }
      int n = (int) line.axis.samples();
      double[] all = values;
      values = new double[all.length / n];
      Arrays.setAll(
          values,
          i ->
              curves.at(
                  line.nodes, line.periodic, Arrays.copyOfRange(all, i * n, (i + 1) * n), inside));
    }
    return values[0];
  }
}
