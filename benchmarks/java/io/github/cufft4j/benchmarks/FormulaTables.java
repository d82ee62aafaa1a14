package io.github.cufft4j.benchmarks;

import java.util.List;
import java.util.Map;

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
