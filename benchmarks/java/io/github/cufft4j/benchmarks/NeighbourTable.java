package io.github.cufft4j.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.cufft4j.Boundary;
import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Work on 256^3 in both precisions, checked against the CPU back end, and a formula's first run.
 */
public final class NeighbourTable {
  private NeighbourTable() {}

  static void print() {
    Table.start("Stencils, tables and axes on 256^3", List.of("Work", "Double", "Float"));
    for (Boundary boundary : Boundary.values()) {
      row("7-point Laplacian formula, `" + boundary + "`", "laplacian." + boundary, "all");
    }
    row("Convolution with 3^3", "convolve.3", "all");
    row("Convolution with 5^3", "convolve.5", "all");
    row("Making a linear table", "table.LINEAR", "all");
    row("Making a cubic table", "table.CUBIC", "all");
    row("Complex FFT along the middle axis", "fft", "1");
    row("Sum along the last axis", "sum", "2");
    Table.start("A formula's first run in a process", List.of("Kernel cache", "Time"));
    Table.row("Off", new double[] {firstRun("off")});
    firstRun("");
    Table.row(
        "Filled by an earlier process",
        new double[] {
          Stream.of("", "", "").mapToDouble(NeighbourTable::firstRun).sorted().toArray()[1]
        });
  }

  static void onCpu() {
    Table.start(
        "Broadcasts on the CPU",
        List.of("2^24 doubles times", "Rows of 2", "Rows of 4,096", "Ratio"));
    for (int axis = 1; axis >= 0; axis--) {
      double brief =
          Sweep.measure(Device.openCpu(), "broadcast:64:" + axis + ":8388608:2", SweepWork::of)
              .microseconds();
      double longer =
          Sweep.measure(Device.openCpu(), "broadcast:64:" + axis + ":4096:4096", SweepWork::of)
              .microseconds();
      Table.row(axis == 1 ? "One row" : "One column", new double[] {brief, longer}, brief / longer);
    }
  }

  private static void row(String label, String operation, String axis) {
    Table.row(
        label,
        Stream.of(64, 32)
            .mapToDouble(
                bits -> checked(String.join(":", operation, bits.toString(), axis, "256:256:256")))
            .toArray());
  }

  private static double checked(String name) {
    Sweep.Measurement onGpu = Sweep.measure(Device.openGpu(0), name, SweepWork::of);
    try (Device cpu = Device.openCpu()) {
      SweepRow row = SweepRow.named(cpu, name);
      SweepWork work = SweepWork.of(row);
      work.call().run();
      if (!row.fingerprint(work.result().get()).matches(onGpu.fingerprint(), row.dtype())) {
        throw new IllegalStateException("wrong result for " + name);
      }
    }
    return onGpu.microseconds();
  }

  private static double firstRun(String cache) {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    try {
      Process child =
          new ProcessBuilder(
                  java,
                  "-Dcufft4j.cache=" + cache,
                  "-cp",
                  System.getProperty("java.class.path"),
                  NeighbourTable.class.getName())
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
      return Double.parseDouble(new String(child.getInputStream().readAllBytes(), UTF_8));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** Prints the microseconds from a formula's text to its first result. */
  public static void main(String[] args) {
    try (Device dev = Device.openGpu(0)) {
      DeviceArray x = dev.array(DType.FLOAT64, 3).copyFrom(new double[] {1, 2, 3});
      long start = System.nanoTime();
      dev.formula("x = a * x + 1").bind("a", 2).bind("x", x).run();
      dev.synchronize();
      long elapsed = System.nanoTime() - start;
      System.out.print(x.getDouble(2) == 7 ? elapsed / 1e3 : Double.NaN);
    }
  }
}
