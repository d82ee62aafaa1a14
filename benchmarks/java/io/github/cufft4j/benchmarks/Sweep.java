package io.github.cufft4j.benchmarks;

import static java.util.stream.Collectors.groupingBy;

import io.github.cufft4j.Device;
import io.github.cufft4j.benchmarks.SweepRow.Fingerprint;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Each operation in both precisions, in 1 to 3 dimensions, on each axis and at three sizes, beside
 * the faster of CuPy and JAX. The property sweep.only picks rows by a pattern, and sweep.worst says
 * how many to list.
 */
final class Sweep {
  private static final long[][] SIDES = {
    {1 << 24, 14_348_907, 1024}, {4096, 3375, 64}, {256, 243, 16}
  };
  private static final List<String> ON_EACH_AXIS_AND_ALL =
      List.of("fft", "rfft", "irfft", "dct", "convolve.5", "sum", "argmax");
  private static final List<String> ON_EACH_AXIS = List.of("resample", "broadcast", "mode", "roll");
  private static final List<String> ON_ALL_AXES =
      List.of("filter", "dst", "convolve.3", "laplacian", "pad", "linear", "cubic", "spline");
  private static final List<List<String>> FOR_ONE_RANK =
      List.of(
          List.of("take:all", "bins:all"),
          List.of("transpose:all", "product:0", "product:1"),
          List.of("transpose:all"));
  private static final double BATCH_MICROSECONDS = 6000;

  /** The fingerprint is that of the first call's result. */
  record Measurement(double microseconds, Fingerprint fingerprint, SweepRow row) {
    /** NaN if the peer failed, or gave another result. */
    double timeOfAgreeing(String name, PythonPeer.Timing peer) {
      List<Double> marks = peer.marks();
      if (!marks.isEmpty()
          && fingerprint.matches(new Fingerprint(marks.get(0), marks.get(1)), row.dtype())) {
        return peer.microseconds();
      }
      System.err.println(name + " is left out: " + fingerprint + ", but the peer gave " + peer);
      return Double.NaN;
    }
  }

  private record Result(String name, String operation, double ours, PythonPeer.Timing theirs) {
    double lead() {
      return theirs.microseconds() / ours;
    }
  }

  private Sweep() {}

  private static Stream<String> operationsOnAxes(int rank) {
    List<String> each = IntStream.range(0, rank).mapToObj(a -> ":" + a).toList();
    return Stream.of(
            Stream.concat(ON_EACH_AXIS_AND_ALL.stream(), ON_EACH_AXIS.stream())
                .flatMap(operation -> each.stream().map(operation::concat)),
            Stream.concat(
                    ON_EACH_AXIS_AND_ALL.stream().filter(operation -> rank > 1),
                    ON_ALL_AXES.stream())
                .map(operation -> operation + ":all"),
            FOR_ONE_RANK.get(rank - 1).stream())
        .flatMap(part -> part);
  }

  private static List<String> names() {
    List<String> names = new ArrayList<>();
    for (int rank = 1; rank <= SIDES.length; rank++) {
      for (long side : SIDES[rank - 1]) {
        String lengths = (":" + side).repeat(rank);
        operationsOnAxes(rank)
            .forEach(
                row ->
                    Stream.of(":64:", ":32:")
                        .forEach(bits -> names.add(row.replace(":", bits) + lengths)));
      }
    }
    // CuPy's spline filter fails on one long axis.
    names.removeIf(name -> name.matches("(cubic|spline):..:all:[0-9]{8}"));
    return names.stream()
        .filter(name -> name.matches(System.getProperty("sweep.only", ".*")))
        .toList();
  }

  private static double mean(Device dev, Runnable call, int calls) {
    dev.synchronize();
    long start = System.nanoTime();
    for (int i = 0; i < calls; i++) {
      call.run();
    }
    dev.synchronize();
    return (System.nanoTime() - start) / 1e3 / calls;
  }

  /**
   * The median of three batches, timed as the peers are. Closing the device frees the row's arrays.
   */
  static Measurement measure(Device dev, String name, Function<SweepRow, SweepWork> maker) {
    try (dev) {
      SweepRow row = SweepRow.named(dev, name);
      SweepWork work = maker.apply(row);
      work.call().run();
      Fingerprint fingerprint = row.fingerprint(work.result().get());
      mean(dev, work.call(), 2);
      int calls = (int) Math.max(1, BATCH_MICROSECONDS / mean(dev, work.call(), 1));
      double[] times = new double[3];
      Arrays.setAll(times, i -> mean(dev, work.call(), calls));
      Arrays.sort(times);
      return new Measurement(times[1], fingerprint, row);
    }
  }

  private static Result compare(String name, PythonPeer.Timing theirs) {
    Measurement ours = measure(Device.openGpu(0), name, SweepWork::of);
    boolean agrees = !Double.isNaN(ours.timeOfAgreeing(name, theirs));
    return new Result(name, ours.row.operation(), agrees ? ours.microseconds : Double.NaN, theirs);
  }

  static void print() {
    List<String> names = names();
    PythonPeer peers = PythonPeer.sweep(names);
    List<Result> results =
        names.stream()
            .map(name -> compare(name, peers.of(name)))
            .filter(result -> !Double.isNaN(result.ours))
            .toList();
    Table.start(
        "The sweep", List.of("Operation", "Rows", "Over 10% behind", "Least lead", "Median lead"));
    results.stream()
        .collect(groupingBy(Result::operation, LinkedHashMap::new, Collectors.toList()))
        .forEach(Sweep::summarise);
    summarise("All", results);
    Table.start("Its worst rows", List.of("Row", "Peer", "cufft4j", "The peer", "Peer / cufft4j"));
    results.stream()
        .sorted(Comparator.comparingDouble(Result::lead))
        .limit(Integer.getInteger("sweep.worst", 10))
        .forEach(
            result ->
                Table.row(
                    "`" + result.name + "` | " + result.theirs.method(),
                    new double[] {result.ours, result.theirs.microseconds()},
                    result.lead()));
  }

  private static void summarise(String label, List<Result> results) {
    double[] leads = results.stream().mapToDouble(Result::lead).sorted().toArray();
    long behind = Arrays.stream(leads).filter(lead -> lead < 1 / 1.1).count();
    if (leads.length > 0) {
      Table.row(
          label + " | " + leads.length + " | " + behind,
          new double[0],
          leads[0],
          leads[leads.length / 2]);
    }
  }
}
