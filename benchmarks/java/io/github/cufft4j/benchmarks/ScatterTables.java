package io.github.cufft4j.benchmarks;

import java.util.List;
import java.util.stream.Stream;

/** The tables of docs/benchmarks.md on scattered points. */
final class ScatterTables {
  /**
   * {@code sizes} are the rank, the modes along an axis, the bits, log2 of the points, and the
   * crowding.
   */
  private record Row(String label, String sizes) {
    Stream<String> names() {
      return Stream.of("toModes:" + sizes, "toPoints:" + sizes);
    }

    double[] times(boolean gpu) {
      return names()
          .mapToDouble(name -> WorkloadBenchmark.microsecondsPerCall(name, gpu ? 3 : 1, gpu))
          .toArray();
    }
  }

  private ScatterTables() {}

  static void onGpu() {
    Table.start("Scattered points", List.of("Work", "To modes", "To points"));
    for (Row row :
        List.of(
            new Row("1024^2 modes", "2:1024:64:24:1"),
            new Row("The same, crowded", "2:1024:64:24:1000"),
            new Row("1024^2 modes, float", "2:1024:32:24:1"),
            new Row("256^3 modes", "3:256:64:24:1"),
            new Row("The same, crowded", "3:256:64:24:1000"),
            new Row("256^3 modes, float", "3:256:32:24:1"),
            new Row("2^20 modes", "1:1048576:64:24:1"),
            new Row("101^3 modes, 2^17 points", "3:101:64:17:1"))) {
      Table.row(row.label, row.times(true));
    }
    Table.start("Particle-mesh Ewald", List.of("Work", "Time"));
    Table.row(
        "110,592 charges on 240^3",
        new double[] {WorkloadBenchmark.microsecondsPerCall("ewald:48", 10, true)});
  }

  static void onCpu() {
    List<Row> rows =
        List.of(
            new Row("256^2 modes", "2:256:64:20:1"),
            new Row("1024^2 modes", "2:1024:64:20:1"),
            new Row("1024^2 modes, float", "2:1024:32:20:1"),
            new Row("2^18 modes", "1:262144:64:20:1"),
            new Row("64^3 modes", "3:64:64:20:1"));
    PythonPeer finufft = PythonPeer.finufft(rows.stream().flatMap(Row::names).toList());
    Table.start(
        "Scattered points on the CPU",
        List.of(
            "Work",
            "To modes",
            "FINUFFT",
            "To points",
            "FINUFFT",
            "Ratio to modes",
            "Ratio to points"));
    for (Row row : rows) {
      double[] ours = row.times(false);
      double[] theirs = row.names().mapToDouble(name -> finufft.of(name).microseconds()).toArray();
      Table.row(
          row.label,
          new double[] {ours[0], theirs[0], ours[1], theirs[1]},
          ours[0] / theirs[0],
          ours[1] / theirs[1]);
    }
  }
}
