package io.github.cufft4j.differential;

import io.github.cufft4j.Data;
import io.github.cufft4j.HostData;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** What the trials of meshes and non-uniform FFTs share. */
final class Points {
  private Points() {}

  static Tensor spoilSome(Trial trial, Tensor x) {
    for (int i = trial.oneIn(6) ? 1 + trial.below(x.size()) / 4 : 0; i > 0; i--) {
      x.values()[trial.below(x.size())] =
          trial.pick(List.of(Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY));
    }
    return x;
  }

  static boolean isFinite(Tensor[] coordinates, int point) {
    return Arrays.stream(coordinates).allMatch(x -> Double.isFinite(x.values()[point]));
  }

  static long[] stack(Trial trial) {
    return trial.note("stack", trial.shape(trial.oneIn(2) ? 0 : 1 + trial.below(2), 3, 4));
  }

  /** The first array gives the shape. */
  static Data[] place(Trial trial, Tensor[] coordinates) {
    Data[] points = new Data[coordinates.length];
    Arrays.setAll(
        points,
        a ->
            (a == 0
                    ? trial.selfDescribed("x", coordinates[a])
                    : trial.anywhere("y", coordinates[a]))
                .data);
    return points;
  }

  /** One of the two gives the stack. */
  static Operand[] place(Trial trial, long[] stack, Tensor values, Tensor grid) {
    int telling = stack.length == 0 ? -1 : trial.below(2);
    return new Operand[] {
      telling == 0 ? trial.selfDescribed("values", values) : trial.anywhere("values", values),
      telling == 1 ? trial.selfDescribed("grid", grid) : trial.anywhere("grid", grid)
    };
  }

  /** Sets the points before the call or within it, perhaps after others. */
  static void run(Trial trial, Data[] points, Consumer<Data[]> setPoints, Runnable call) {
    if (trial.note("had other points", trial.oneIn(3))) {
      Data[] others = new Data[points.length];
      Arrays.fill(others, HostData.of(new double[trial.below(4)]));
      setPoints.accept(others);
    }
    boolean before = trial.note("points set before", trial.oneIn(2));
    if (before) {
      setPoints.accept(points);
    }
    trial.run(
        () -> {
          if (!before) {
            setPoints.accept(points);
          }
          call.run();
        });
  }
}
