package io.github.cufft4j.benchmarks;

import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs one cell of a table through JMH. */
final class Jmh {
  private static final int ITERATIONS = 5;
  private static final int ITERATION_MILLISECONDS = Integer.getInteger("iteration.ms", 100);

  private Jmh() {}

  /**
   * Returns the median of the iterations' mean microseconds, or NaN if the cell cannot run here.
   *
   * @param forked gives the code a JVM of its own and a longer warm-up, so that the JIT compiler
   *     does its best for it; elsewhere that matters little, and CUDA is slow to start
   */
  static double microseconds(
      Class<?> benchmark, Map<String, String> parameters, int threads, boolean forked) {
    ChainedOptionsBuilder options =
        new OptionsBuilder()
            .include(benchmark.getName())
            .mode(Mode.AverageTime)
            .timeUnit(TimeUnit.MICROSECONDS)
            .forks(forked ? 1 : 0)
            .threads(threads)
            .warmupIterations(forked ? 8 : 2)
            .warmupTime(TimeValue.milliseconds(ITERATION_MILLISECONDS))
            .measurementIterations(ITERATIONS)
            .measurementTime(TimeValue.milliseconds(ITERATION_MILLISECONDS))
            .shouldFailOnError(true)
            .verbosity(VerboseMode.SILENT);
    parameters.forEach(options::param);
    try {
      return new Runner(options.build())
          .runSingle()
          .getPrimaryResult()
          .getStatistics()
          .getPercentile(50);
    } catch (RunnerException failure) {
      Throwable cause = failure.getCause() == null ? failure : failure.getCause();
      Throwable[] thrown = cause.getSuppressed();
      System.err.println(parameters + " failed: " + (thrown.length > 0 ? thrown[0] : cause));
      return Double.NaN;
    }
  }
}
