package io.github.cufft4j.benchmarks;

import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * One way to transform a problem.
 *
 * @param restore puts the input back, where {@code forward} works in place
 */
record Trial(Runnable forward, Runnable restore, Supplier<double[]> result, Runnable close) {
  static Trial inPlace(Problem problem, Consumer<double[]> forward, Runnable close) {
    double[] data = problem.input.clone();
    return new Trial(
        () -> forward.accept(data),
        () -> System.arraycopy(problem.input, 0, data, 0, data.length),
        () -> data,
        close);
  }

  static Trial outOfPlace(
      Problem problem, Runnable forward, Consumer<double[]> read, Runnable close) {
    Supplier<double[]> result =
        () -> {
          double[] values = new double[problem.input.length];
          read.accept(values);
          return values;
        };
    return new Trial(forward, () -> {}, result, close);
  }
}
