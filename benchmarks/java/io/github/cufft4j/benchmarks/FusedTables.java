package io.github.cufft4j.benchmarks;

import io.github.cufft4j.Device;
import io.github.cufft4j.benchmarks.Sweep.Measurement;
import io.github.cufft4j.examples.Vorticity;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Recordings beside the same ones unfused, and beside JAX and VkFFT. */
final class FusedTables {
  private static final List<Map.Entry<String, String>> ROWS =
      List.of(
          Map.entry("`filter`, 4096 rows of 4096", "filter:64:1:4096:4096"),
          Map.entry("`filter`, 2048^2", "filter:64:all:2048:2048"),
          Map.entry("`filter`, 256^3", "filter:64:all:256:256:256"),
          Map.entry("Split step, 1024 points, in `run(10)`", "split.10:64:0:1024"),
          Map.entry("Split step, 16,384 rows of 1024, in `run(10)`", "split.10:64:1:16384:1024"),
          Map.entry("Split step, 2048^2", "split:64:all:2048:2048"),
          Map.entry("The same in `run(10)`", "split.10:64:all:2048:2048"),
          Map.entry("Turbulence, 128^2", "turbulence:64:all:128:128"),
          Map.entry("Turbulence, 512^2", "turbulence:64:all:512:512"),
          Map.entry("Turbulence, 2048^2", "turbulence:64:all:2048:2048"),
          Map.entry("The same in `run(4)`", "turbulence.4:64:all:2048:2048"),
          Map.entry("KdV, 1,024 rows of 512", "kdv:64:1:1024:512"),
          Map.entry("Taylor-Green, 256^3", "taylorGreen:64:all:256:256:256"),
          Map.entry("DCT-II, 4096^2", "dct:64:all:4096:4096"),
          Map.entry("DCT-II, 256^3", "dct:64:all:256:256:256"));
  private static final List<String> SWEPT_OPERATIONS =
      List.of("split", "realFilter", "dstFilter", "inverse");
  private static final List<String> SWEPT_SHAPES =
      List.of(
          "0:4096",
          "all:64:64",
          "all:200:360",
          "all:1000:1000",
          "all:2048:2048",
          "all:72:72:72",
          "all:243:243:243",
          "1:30000:100",
          "0:1024:4096",
          "1:64:343:81");

  private record Comparison(String name, Measurement fused, Measurement plain) {
    double gain() {
      return plain.microseconds() / fused.microseconds();
    }
  }

  private FusedTables() {}

  static Measurement measure(String name, boolean fuses) {
    System.setProperty("cufft4j.fuse", Boolean.toString(fuses));
    try {
      return Sweep.measure(Device.openGpu(0), name, FusedWork::of);
    } finally {
      System.clearProperty("cufft4j.fuse");
    }
  }

  /** Fills the kernel cache on all cores, which saves minutes. */
  static void compileAhead(List<String> names) {
    names.parallelStream()
        .forEach(
            name -> {
              try (Device dev = Device.openGpu(0)) {
                FusedWork.of(SweepRow.named(dev, name));
              }
            });
  }

  private static Comparison compare(String name) {
    Comparison both = new Comparison(name, measure(name, true), measure(name, false));
    if (!both.fused.fingerprint().matches(both.plain.fingerprint(), both.fused.row().dtype())) {
      throw new IllegalStateException("fusing changes the result of " + name);
    }
    return both;
  }

  static void print() {
    List<String> names = ROWS.stream().map(Map.Entry::getValue).toList();
    compileAhead(names);
    PythonPeer peers = PythonPeer.fused(names);
    Table.start(
        "Recordings, for each replay",
        List.of("Work", "Fused", "Unfused", "JAX", "VkFFT", "JAX / fused"));
    for (Map.Entry<String, String> row : ROWS) {
      Comparison both = compare(row.getValue());
      double jax = both.fused.timeOfAgreeing(row.getValue(), peers.of(row.getValue()));
      PythonPeer.Timing vkfft = peers.of(row.getValue() + "/VkFFT");
      double[] times = {
        both.fused.microseconds(),
        both.plain.microseconds(),
        jax,
        vkfft.marks().isEmpty() ? Double.NaN : both.fused.timeOfAgreeing(row.getValue(), vkfft)
      };
      int replays = FusedWork.replays(both.fused.row());
      Table.row(
          row.getKey(), Arrays.stream(times).map(time -> time / replays).toArray(), jax / times[0]);
    }
    printCompiling();
  }

  private static void printCompiling() {
    try {
      Path cache = Files.createTempDirectory("cufft4j");
      System.setProperty("cufft4j.cache", cache.toString());
      Table.start(
          "Making the turbulence example on 512^2, with its recording",
          List.of("Cold cache", "Warm cache"));
      double cold = timeToRecord();
      Table.row(Table.text(cold, ""), new double[] {timeToRecord()});
      System.clearProperty("cufft4j.cache");
      try (Stream<Path> files = Files.walk(cache)) {
        files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static double timeToRecord() {
    try (Device dev = Device.openGpu(0)) {
      long start = System.nanoTime();
      Vorticity.vortex(dev, 512);
      dev.synchronize();
      return (System.nanoTime() - start) / 1e3;
    }
  }

  static void sweep() {
    List<String> names =
        SWEPT_SHAPES.stream()
            .flatMap(
                shape ->
                    SWEPT_OPERATIONS.stream()
                        .flatMap(
                            operation ->
                                Stream.of(":64:", ":32:").map(bits -> operation + bits + shape)))
            .toList();
    compileAhead(names);
    List<Comparison> results =
        names.stream()
            .map(FusedTables::compare)
            .sorted(Comparator.comparingDouble(Comparison::gain))
            .toList();
    Table.start(
        "The least gains of " + results.size() + " recordings",
        List.of("Row", "Fused", "Unfused", "Unfused / fused"));
    results.stream()
        .limit(Integer.getInteger("sweep.worst", 5))
        .forEach(both -> printRow("`" + both.name + "`", both));
    printRow("The median", results.get(results.size() / 2));
  }

  private static void printRow(String label, Comparison both) {
    Table.row(
        label, new double[] {both.fused.microseconds(), both.plain.microseconds()}, both.gain());
  }
}
