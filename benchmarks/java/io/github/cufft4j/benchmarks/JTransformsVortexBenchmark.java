package io.github.cufft4j.benchmarks;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** One RK4 step at 512 x 512. */
@State(Scope.Thread)
public class JTransformsVortexBenchmark {
  private final JTransformsVortex flow = new JTransformsVortex(512);

  @Benchmark
  public void step() {
    flow.step();
  }

  @TearDown
  public void check() {
    JTransformsVortex known = new JTransformsVortex(256);
    for (int i = 0; i < 16; i++) {
      known.step();
    }
    if (!Workload.isKnownVortex(known.vorticity())
        || !Workload.hasDecayed(new JTransformsVortex(512).vorticity(), flow.vorticity())) {
      throw new IllegalStateException("wrong vorticity");
    }
  }
}
