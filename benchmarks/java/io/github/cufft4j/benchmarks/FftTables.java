package io.github.cufft4j.benchmarks;

import static io.github.cufft4j.benchmarks.Contender.CPU_ARRAY;
import static io.github.cufft4j.benchmarks.Contender.CPU_RESIDENT;
import static io.github.cufft4j.benchmarks.Contender.CUFFT;
import static io.github.cufft4j.benchmarks.Contender.FFTW_ALL_CORES;
import static io.github.cufft4j.benchmarks.Contender.FFTW_ONE_THREAD;
import static io.github.cufft4j.benchmarks.Contender.GPU_ARRAY;
import static io.github.cufft4j.benchmarks.Contender.GPU_JAGGED;
import static io.github.cufft4j.benchmarks.Contender.GPU_RESIDENT;
import static io.github.cufft4j.benchmarks.Contender.JTRANSFORMS;
import static io.github.cufft4j.benchmarks.Contender.OPEN;
import static io.github.cufft4j.benchmarks.Contender.PINNED;
import static io.github.cufft4j.benchmarks.Contender.PLAIN_C;
import static io.github.cufft4j.benchmarks.Contender.PLAIN_JAVACPP;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The FFT tables of docs/benchmarks.md. */
final class FftTables {
  private static final List<String> GPU_SHAPES =
      List.of("1024", "512x512", "1048576", "256x256x256", "4096x4096", "16777216", "4096*4096");

  private FftTables() {}

  static void arrays() {
    List<Contender> columns =
        List.of(GPU_ARRAY, PLAIN_C, PINNED, GPU_JAGGED, PLAIN_JAVACPP, JTRANSFORMS, FFTW_ALL_CORES);
    start("Java arrays on the GPU", columns, "Plain / cufft4j", "cufft4j / pinned");
    for (String shape : GPU_SHAPES) {
      double[] times = measure(shape, columns, 1);
      double plain = times[4] < times[1] ? times[4] : times[1];
      Table.row(label(shape), times, plain / times[0], times[0] / times[2]);
    }
  }

  static void resident() {
    List<Contender> columns = List.of(GPU_RESIDENT, CUFFT);
    start("Data that stays on the GPU", columns, "cufft4j / cuFFT");
    for (String shape : GPU_SHAPES) {
      double[] times = measure(shape, columns, 1);
      Table.row(label(shape), times, times[0] / times[1]);
    }
  }

  static void open() {
    List<Contender> columns = List.of(OPEN, JTRANSFORMS);
    start("Against JTransforms", columns, "JTransforms / cufft4j");
    for (int power = 8; power <= 24; power++) {
      double[] times = measure(Integer.toString(1 << power), columns, 1);
      Table.row("2^" + power, times, times[1] / times[0]);
    }
    double[] times = measure("1024", columns, 8);
    Table.row("1024, from eight threads", times, times[1] / times[0]);
  }

  static void cpu() {
    List<Contender> columns = List.of(CPU_RESIDENT, CPU_ARRAY, FFTW_ONE_THREAD);
    start("The CPU back end, one thread", columns, "`DeviceArray` / FFTW", "`double[]` / FFTW");
    for (String shape : List.of("1024", "1000", "10007", "1048576", "512x512", "128x128x128")) {
      double[] times = measure(shape, columns, 1);
      Table.row(label(shape), times, times[0] / times[2], times[1] / times[2]);
    }
  }

  private static String label(String shape) {
    return shape.replace("*", " rows of ").replace("x", " x ");
  }

  private static void start(String title, List<Contender> columns, String... ratios) {
    Stream<String> headings = columns.stream().map(column -> column.heading);
    Table.start(
        title, Stream.of(Stream.of("Shape"), headings, Stream.of(ratios)).flatMap(s -> s).toList());
  }

  private static double[] measure(String shape, List<Contender> columns, int threads) {
    return columns.stream().mapToDouble(column -> measure(shape, column, threads)).toArray();
  }

  private static double measure(String shape, Contender column, int threads) {
    if (column == GPU_JAGGED && shape.matches("[0-9]+")) {
      return Double.NaN;
    }
    Map<String, String> parameters = Map.of("shape", shape, "contender", column.name());
    return Jmh.microseconds(
        FftBenchmark.class, parameters, threads, column == JTRANSFORMS || column == OPEN);
  }
}
