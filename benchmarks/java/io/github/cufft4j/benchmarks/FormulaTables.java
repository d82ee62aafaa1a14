package io.github.cufft4j.benchmarks;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The tables of docs/benchmarks.md on formulas and recordings that need no CuPy. */
final class FormulaTables {
  private static final int GIBIBYTE_OF_DOUBLES = 1 << 27;

  private FormulaTables() {}

  static void againstJava() {
    Table.start(
        "The 512 x 512 step against Java",
        List.of("Back end", "cufft4j", "JTransforms", "JTransforms / cufft4j"));
    double java = Jmh.microseconds(JTransformsVortexBenchmark.class, Map.of(), 1, true);
    double gpu = WorkloadBenchmark.microsecondsPerCall("turbulence:512", 50, true);
    Table.row("GPU", new double[] {gpu, java}, java / gpu);
    double cpu = WorkloadBenchmark.microsecondsPerCall("turbulence:512", 1, false);
    Table.row("CPU", new double[] {cpu, java}, java / cpu);
  }

  /** Each row against the plainer call that it should keep up with. */
  static void reach() {
    Table.start("Indices, tables and loops", List.of("Work", "Time", "The plainer call", "Ratio"));
    record Row(String label, String name, String plainer) {}
    String copy = "copy:" + ModelWorkloads.COUNT;
    for (Row row :
        List.of(
            new Row("2^24 samples in frames of 1,024; a copy", "frames:1024", copy),
            new Row("The same in frames of 1,001", "frames:1001", copy),
            new Row("2^24 calls of a linear 1024^2 table; `atInto`", "call:1", "lookup:1"),
            new Row("The same, cubic", "call:3", "lookup:3"),
            new Row("The same, monotone on 30 uneven nodes", "curve:1", "curve:0"),
            new Row("A step of `runUntil`, one small formula; of `run`", "steps:0:1", "steps:0:0"),
            new Row("The same with two transforms of 128^2", "steps:128:1", "steps:128:0"),
            new Row("`update` of a linear 256^3 table; a copy", "update:3:256:1", copy),
            new Row("The same, cubic", "update:3:256:3", copy),
            new Row("The same, cubic on one axis of 2^24", "update:1:16777216:3", copy))) {
      boolean loops = row.name.startsWith("steps");
      double[] times =
          Stream.of(row.name, row.plainer)
              .mapToDouble(
                  name ->
                      WorkloadBenchmark.microsecondsPerCall(name, loops ? 1 : 20, true)
                          / (loops ? ModelWorkloads.STEPS : 1))
              .toArray();
      Table.row(row.label, times, times[0] / times[1]);
    }
  }

  /** Bytes read and written both count. */
  static void bandwidth() {
    Table.start("Formulas alone", List.of("Work", "Time", "GB/s", "Share of a copy's rate"));
    double copyRate = Double.NaN;
    record Row(String label, String kind, int passes) {}
    for (Row row :
        List.of(
            new Row("Copy of 1 GiB", "copy", 2),
            new Row("`y = a*x + y`, 1 GiB each", "axpy", 3),
            new Row("`sum(abs2(x))`, 1 GiB", "squares", 1))) {
      double time =
          WorkloadBenchmark.microsecondsPerCall(row.kind + ":" + GIBIBYTE_OF_DOUBLES, 20, true);
      double rate = 8.0 * GIBIBYTE_OF_DOUBLES * row.passes / time / 1000;
      copyRate = row.kind.equals("copy") ? rate : copyRate;
      Table.row(row.label, new double[] {time, rate}, rate / copyRate);
    }
    double small = WorkloadBenchmark.microsecondsPerCall("axpy:" + 128 * 128, 1000, true);
    Table.row("`y = a*x + y`, 128^2, unrecorded", new double[] {small, Double.NaN}, Double.NaN);
  }
}
