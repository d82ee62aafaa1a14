package io.github.cufft4j.differential;

import io.github.cufft4j.Axis;
import io.github.cufft4j.DType;
import io.github.cufft4j.Data;
import io.github.cufft4j.ParticleMesh;
import io.github.cufft4j.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A particle mesh against B-splines as sums of truncated powers, which are exact in integers. */
final class Particles {
  private static final int TICKS = 32; // to a cell

  private record Line(long length, boolean periodic, double origin, double spacing) {
    Axis axis() {
      return periodic
          ? Axis.periodic(origin, spacing * length, length)
          : Axis.uniform(origin, origin + spacing * (length - 1), length);
    }
  }

  private record Touch(int cell, double weight) {}

  private final Trial trial;
  private final int order;
  private final Line[] lines;
  private final long[] lengths;
  private final Tensor[] coordinates;

  Particles(Trial trial) {
    this.trial = trial;
    order = trial.note("order", 1 + trial.below(8));
    int rank = 1 + trial.below(3);
    lengths =
        Arrays.stream(trial.shape(rank, 3000, trial.budget())).map(n -> Math.max(n, 2)).toArray();
    lines = new Line[rank];
    Arrays.setAll(
        lines,
        a ->
            new Line(
                lengths[a],
                trial.oneIn(2),
                trial.below(9) / 4.0 - 1,
                trial.pick(List.of(1.0, 0.75, -0.5, 3.0))));
    trial.note("axes", lines);
    long[] shape =
        trial.shape(
            1 + trial.below(2), 70_000, 8 * trial.budget() / (int) Math.pow(order + 3, rank - 1));
    DType precision = Types.type(trial.oneIn(2), false);
    boolean crowded = trial.oneIn(3);
    coordinates = new Tensor[rank];
    Arrays.setAll(coordinates, a -> draw(lines[a], Tensor.zeros(precision, shape), crowded));
  }

  private Tensor draw(Line line, Tensor x, boolean crowded) {
    long margin = line.periodic && trial.oneIn(3) ? 6 * line.length : order;
    long from = crowded ? trial.below(line.length + 1) - 2 : -margin;
    long cells = crowded ? 3 : line.length + 2 * margin;
    Arrays.setAll(
        x.values(),
        i -> line.origin + line.spacing * (from + trial.below(cells * TICKS) / (double) TICKS));
    return Points.spoilSome(trial, x);
  }

  /** The spline or its slope, this many ticks from the start of its support. */
  private double spline(long ticks, int derivative) {
    int power = order - 1 - derivative;
    long sum = 0;
    long binomial = 1;
    for (int k = 0; power >= 0 && (long) k * TICKS <= ticks; k++) {
      long term = binomial;
      for (int i = 0; i < power; i++) {
        term *= ticks - (long) k * TICKS;
      }
      sum += term;
      binomial = -binomial * (order - k) / (k + 1);
    }
    double value = (double) sum;
    for (int i = 1; i <= power; i++) {
      value /= i * TICKS;
    }
    return value;
  }

  private List<Touch> touches(int point, int slopeAxis) {
    List<Touch> touches = List.of(new Touch(0, 1));
    for (int a = 0; a < lines.length; a++) {
      Line line = lines[a];
      long reach =
          Math.round((coordinates[a].values()[point] - line.origin) / line.spacing * TICKS)
              + order * (TICKS / 2L);
      List<Touch> longer = new ArrayList<>();
      for (int k = 0; k < order; k++) {
        long cell = Math.floorDiv(reach, TICKS) - k;
        double weight =
            a == slopeAxis
                ? spline(reach - cell * TICKS, 1) / line.spacing
                : spline(reach - cell * TICKS, 0);
        if (line.periodic || (cell >= 0 && cell < line.length)) {
          touches.forEach(
              t ->
                  longer.add(
                      new Touch(
                          (int) (t.cell * line.length + Math.floorMod(cell, line.length)),
                          t.weight * weight)));
        }
      }
      touches = longer;
    }
    return touches;
  }

  private void expectSpread(Operand values, Operand grid, int members) {
    int count = coordinates[0].size();
    int cells = Tensor.size(lengths);
    Tensor sums = Tensor.zeros(grid.initial.dtype(), grid.initial.shape());
    int[] hits = new int[cells];
    for (int point = 0; point < count; point++) {
      for (Touch touch :
          Points.isFinite(coordinates, point) ? touches(point, -1) : List.<Touch>of()) {
        hits[touch.cell]++;
        for (int m = 0; m < members; m++) {
          int at = m * cells + touch.cell;
          sums.set(
              at, sums.get(at).plus(values.initial.get(m * count + point).times(touch.weight)));
        }
      }
    }
    grid.expect(sums.values(), 1 + Arrays.stream(hits).max().orElseThrow() / 8.0);
  }

  private void expectGathered(Operand grid, Operand values, int members, boolean slopes) {
    int count = coordinates[0].size();
    int rows = slopes ? lines.length : 1;
    Tensor sums = Tensor.zeros(values.initial.dtype(), values.initial.shape());
    for (int i = 0; i < rows * count; i++) {
      boolean finite = Points.isFinite(coordinates, i % count);
      List<Touch> touches = finite ? touches(i % count, slopes ? i / count : -1) : List.of();
      for (int m = 0; m < members; m++) {
        Complex sum = finite ? Complex.of(0) : new Complex(Double.NaN, Double.NaN);
        for (Touch touch : touches) {
          sum =
              sum.plus(grid.initial.get(m * Tensor.size(lengths) + touch.cell).times(touch.weight));
        }
        sums.set(m * rows * count + i, sum);
      }
    }
    values.expect(sums.values(), slopes ? 4 : 1);
  }

  void run() {
    int call = trial.note("spread, gather or gradient", trial.below(3));
    DType dtype = Types.type(trial.oneIn(2), trial.oneIn(2));
    long[] stack = Points.stack(trial);
    long[] front = call == 2 ? Tensor.join(stack, new long[] {lines.length}) : stack;
    Data[] points = Points.place(trial, coordinates);
    Operand[] both =
        Points.place(
            trial,
            stack,
            trial.tensor(dtype, Tensor.join(front, coordinates[0].shape())),
            trial.tensor(dtype, Tensor.join(stack, lengths)));
    Operand values = both[0];
    Operand grid = both[1];
    ParticleMesh plain =
        trial.own(
            trial.dev.particleMesh(
                order, Arrays.stream(lines).map(Line::axis).toArray(Axis[]::new)));
    ParticleMesh mesh = dtype.isComplex() ? plain.complex() : plain;
    if (call == 0) {
      expectSpread(values, grid, Tensor.size(stack));
    } else {
      expectGathered(grid, values, Tensor.size(stack), call == 2);
    }
    Points.run(
        trial,
        points,
        mesh::setPoints,
        () -> {
          switch (call) {
            case 0 -> mesh.spread(values.data, grid.data);
            case 1 -> mesh.gather(grid.data, values.data);
            default -> mesh.gradient(grid.data, values.data);
          }
        });
  }
}
