package io.github.cufft4j.benchmarks;

import io.github.cufft4j.Device;
import java.util.Map;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Queues calls back to back and then waits. The result is checked when the timing ends. */
@State(Scope.Thread)
public class WorkloadBenchmark {
  @Param("lookup:1")
  public String name;

  @Param("50")
  public int calls;

  @Param("true")
  public boolean gpu;

  private Device dev;
  private Workload workload;

  static double microsecondsPerCall(String name, int calls, boolean gpu) {
    Map<String, String> parameters =
        Map.of("name", name, "calls", Integer.toString(calls), "gpu", Boolean.toString(gpu));
    return Jmh.microseconds(WorkloadBenchmark.class, parameters, 1, false) / calls;
  }

  @Setup
  public void start() {
    dev = gpu ? Device.openGpu(0) : Device.openCpu();
    workload = Workload.named(dev, name);
    workload.call().run();
  }

  @Benchmark
  public void run() {
    for (int i = 0; i < calls; i++) {
      workload.call().run();
    }
    dev.synchronize();
  }

  @TearDown
  public void checkAndClose() {
    boolean right = workload.isRight().getAsBoolean();
    dev.close();
    if (!right) {
      throw new IllegalStateException("wrong result for " + name);
    }
  }
}
