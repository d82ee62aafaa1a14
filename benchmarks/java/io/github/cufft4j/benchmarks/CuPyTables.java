package io.github.cufft4j.benchmarks;

import java.util.List;

/** The tables of docs/benchmarks.md that compare with CuPy. */
final class CuPyTables {
  private record Row(String label, String name, int calls, int stepsPerCall) {
    Row(String label, String name) {
      this(label, name, 50, 1);
    }
  }

  private CuPyTables() {}

  static void operations() {
    print(
        "Convolution, interpolation and matrices",
        List.of(
            new Row("4096^2 image, 65^2 kernel", "convolution:2:4096:65"),
            new Row("2^24 samples, 11 taps", "convolution:1:16777216:11"),
            new Row("2^24 samples, 1,025 taps", "convolution:1:16777216:1025"),
            new Row("2^24 points in 1024^2, linear", "lookup:1"),
            new Row("2^24 points in 1024^2, cubic", "lookup:3"),
            new Row("A x, 4096^2", "product:4096:4096:0"),
            new Row("A^T x, 4096^2", "product:4096:4096:1"),
            new Row("A x, 16384^2", "product:16384:16384:0"),
            new Row("A^T x, 16384^2", "product:16384:16384:1"),
            new Row("A x, 2^20 x 64", "product:1048576:64:0"),
            new Row("A^T x, 2^20 x 64", "product:1048576:64:1"),
            new Row("A x, 64 x 2^20", "product:64:1048576:0"),
            new Row("A^T x, 64 x 2^20", "product:64:1048576:1"),
            new Row("One power iteration, 512^2", "power:512", 1, Workload.POWER_ITERATIONS)));
  }

  static void binning() {
    print(
        "Bins, transposes and sums",
        List.of(
            new Row("2^24 weights into 256 bins", "bins:256:256:64"),
            new Row("The same in float", "bins:256:256:32"),
            new Row("All into one of 256 bins", "bins:256:1:64"),
            new Row("Into 1 bin", "bins:1:1:64"),
            new Row("Into 4,001 bins", "bins:4001:4001:64"),
            new Row("Into 10,001 bins", "bins:10001:10001:64"),
            new Row("Into 2^22 bins", "bins:4194304:4194304:64"),
            new Row("256^3 transposed to axes 2, 1, 0", "transpose:2:1:0"),
            new Row("256^3 transposed to axes 0, 2, 1", "transpose:0:2:1"),
            new Row("256^3 summed over axes 1, 2", "sum:1:2"),
            new Row("256^3 summed over axes 0, 2", "sum:0:2")));
  }

  static void walls() {
    print(
        "Cosine and sine transforms",
        List.of(
            new Row("DCT-II, 4096^2", "dct:2:64:4096:4096"),
            new Row("DCT-II, 256^3", "dct:2:64:256:256:256"),
            new Row("DCT-II, 4096^2, float", "dct:2:32:4096:4096"),
            new Row("DCT-II, 2^24", "dct:2:64:16777216"),
            new Row("DCT-II, 243^3", "dct:2:64:243:243:243"),
            new Row("DCT-II, first axis of 4096^2", "dct:2:64:4096:-4096"),
            new Row("DCT-II, 64^2", "dct:2:64:64:64"),
            new Row("DCT-III, 4096^2", "dct:3:64:4096:4096"),
            new Row("DST-II, 4096^2", "dst:2:64:4096:4096"),
            new Row("DST-III, 256^3", "dst:3:64:256:256:256"),
            new Row("DCT-IV, 4096^2", "dct:4:64:4096:4096"),
            new Row("DST-I, 4095^2", "dst:1:64:4095:4095")));
  }

  static void sparse() {
    print(
        "Sparse and complex matrices",
        List.of(
            new Row("Five points on 2048^2", "sparse:0:4194304:64"),
            new Row("The same in float", "sparse:0:4194304:32"),
            new Row("75,000 rows of 180", "sparse:1:75000:64"),
            new Row("2^20 rows of 2 to 2^20", "sparse:2:1048576:64"),
            new Row("Complex A x, 4096^2", "complex:4096:0"),
            new Row("Complex A^H x, 4096^2", "complex:4096:1")));
  }

  static void turbulence() {
    print(
        "One RK4 step of the turbulence example",
        List.of(
            new Row("128^2", "turbulence:128", 200, 1),
            new Row("512^2", "turbulence:512"),
            new Row("2048^2", "turbulence:2048", 20, 1)));
  }

  private static void print(String title, List<Row> rows) {
    PythonPeer cupy = PythonPeer.cupy(rows.stream().map(Row::name).toList());
    Table.start(title, List.of("Work", "CuPy's method", "cufft4j", "CuPy", "CuPy / cufft4j"));
    for (Row row : rows) {
      double ours =
          WorkloadBenchmark.microsecondsPerCall(row.name, row.calls, true) / row.stepsPerCall;
      PythonPeer.Timing theirs = cupy.of(row.name);
      Table.row(
          row.label + " | " + theirs.method(),
          new double[] {ours, theirs.microseconds()},
          theirs.microseconds() / ours);
    }
  }
}
