package io.github.cufft4j.benchmarks;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** One complex128 forward transform, whose result is checked when the timing ends. */
@State(Scope.Thread)
public class FftBenchmark {
  // Repeated in place, the data grows by sqrt(n) a call; this keeps it finite.
  private static final int CALLS_BETWEEN_RESTORES = 64;

  @Param("1024")
  public String shape;

  @Param("OPEN")
  public Contender contender;

  private Problem problem;
  private Trial trial;
  private int calls;

  @Setup
  public void start() {
    problem = Problem.named(shape);
    trial = contender.start(problem);
    trial.forward().run();
  }

  @Setup(Level.Invocation)
  public void keepFinite() {
    if (++calls % CALLS_BETWEEN_RESTORES == 0) {
      trial.restore().run();
    }
  }

  @Benchmark
  public void forward() {
    trial.forward().run();
  }

  @TearDown
  public void checkAndClose() {
    trial.restore().run();
    trial.forward().run();
    problem.check(trial.result().get());
    trial.close().run();
  }
}
