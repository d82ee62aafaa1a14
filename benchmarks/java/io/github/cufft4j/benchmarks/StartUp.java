package io.github.cufft4j.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.examples.Model;
import io.github.cufft4j.examples.Vorticity;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** What a new process pays for its kernels, with an empty cache and with a full one. */
public final class StartUp {
  private static final List<String> MODELS =
      List.of(
          "micromagnetics:32:all:1024:1024",
          "homogenisation:64:all:128:128:128",
          "supercontinuum:64:0:16384",
          "cgSense:32:12:16:320:320",
          "piv:32:all:2048:2048");

  private StartUp() {}

  static void print() {
    Table.start("Starting", List.of("Work", "Empty cache", "Full cache"));
    try {
      Path cache = Files.createTempDirectory("cufft4j");
      double[][] times = {inNewProcess(cache), inNewProcess(cache)};
      List<String> labels =
          Stream.concat(
                  Stream.of(
                      "From a formula's text to its first result",
                      "Then making the turbulence example on 512^2"),
                  MODELS.stream().map(row -> "Recording a step of `" + row + "`"))
              .toList();
      for (int i = 0; i < labels.size(); i++) {
        Table.row(labels.get(i), new double[] {times[0][i], times[1][i]});
      }
      try (Stream<Path> files = Files.walk(cache)) {
        files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static double[] inNewProcess(Path cache) throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    ProcessBuilder child =
        new ProcessBuilder(
                java,
                "-Dcufft4j.cache=" + cache,
                "-cp",
                System.getProperty("java.class.path"),
                StartUp.class.getName())
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    // NVRTC and cuFFT have a cache of their own, which other tables would have filled.
    child.environment().put("CUDA_CACHE_PATH", cache.resolve("driver").toString());
    return new String(child.start().getInputStream().readAllBytes(), UTF_8)
        .lines()
        .mapToDouble(Double::parseDouble)
        .toArray();
  }

  private static void printTime(Device dev, Runnable work) {
    long start = System.nanoTime();
    work.run();
    dev.synchronize();
    System.out.println((System.nanoTime() - start) / 1e3);
  }

  public static void main(String[] args) {
    try (Device dev = Device.openGpu(0)) {
      DeviceArray x = dev.array(DType.FLOAT64, 3).copyFrom(new double[] {1, 2, 3});
      printTime(dev, () -> dev.formula("x = a * x + 1").bind("a", 2).bind("x", x).run());
      if (x.getDouble(2) == 7) {
        printTime(dev, () -> Vorticity.vortex(dev, 512));
      }
      for (String row : MODELS) {
        Model model = Recordings.model(Row.named(dev, row));
        dev.synchronize();
        printTime(dev, model::recordStep);
      }
    }
  }
}
